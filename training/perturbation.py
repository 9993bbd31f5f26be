"""Adversarial training (Miyato, Dai and Goodfellow, 2017): a second pass on a harder input."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional


def adversarial_passes(step: Callable[[], Tensor], embeddings: nn.Embedding, size: float) -> Tensor:
    """Run `step`, and again with the embedded pieces moved the way that most raises its loss.

    Each window moves by `size` times the length of an average embedding. `step` adds to the
    gradients and returns its loss, of which this returns the first.
    """
    length = size * embeddings.weight.detach().norm(dim=-1).mean()
    probes: dict[torch.device, Tensor] = {}  # zeros, whose gradient is the direction

    def shifted(module: nn.Module, inputs: tuple[Tensor], pieces: Tensor) -> Tensor:
        probe = probes.setdefault(pieces.device, torch.zeros_like(pieces, requires_grad=True))
        if probe.grad is None:
            return pieces + probe
        return pieces + length.to(pieces.device) * functional.normalize(probe.grad, dim=(1, 2))

    with embeddings.register_forward_hook(shifted):
        loss = step()
        step()
    return loss
