"""The noise that IPED takes as input: nine Gaussian values a block.

Five move the block's coordinates, and four pick its edges where those are sampled.
"""

from functools import lru_cache

import torch
from torch import Tensor

NOISE_SIZE = 9


@lru_cache(maxsize=64)
def fixed_noise(num_blocks: int, device: torch.device) -> Tensor:
    """The noise for inference: [N, 9].

    It is a Sobol sequence, so any first n blocks are the same whatever the batch, and cover the
    distribution more evenly than random draws do.
    """
    with torch.inference_mode(False):  # the cached tensor may later meet autograd
        points = torch.quasirandom.SobolEngine(NOISE_SIZE).draw(num_blocks + 1, dtype=torch.float32)
        return torch.special.ndtri(points[1:]).to(device)  # the first point is at minus infinity


def sample(logits: Tensor, noise: Tensor) -> Tensor:
    """Draw from a softmax at the quantile of a Gaussian value: [B, N, L], [B, N] -> [B, N]."""
    cumulative = logits.float().softmax(-1).cumsum(-1)
    quantile = torch.special.ndtr(noise).clamp(1e-4, 1 - 1e-4)  # clear of the sum's rounding
    return (cumulative < quantile[..., None]).sum(-1)
