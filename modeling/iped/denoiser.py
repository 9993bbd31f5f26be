"""What the two denoisers share."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...configuration.iped import IPEDConfig
from ..words import Words, take
from .blocks import BlockEncoder
from .diffusion import BlockDiffusion
from .predictors import EdgePredictor


class Found(NamedTuple):
    """The blocks that reach the threshold, over a whole batch."""

    windows: Tensor  # [F], the place in the batch
    blocks: Tensor  # [F, 5]
    scores: Tensor  # [F]


class Denoiser(nn.Module):
    """A network from noisy blocks to clean ones, with its loss and its sampling loop."""

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__()
        self.config = config
        self.diffusion = BlockDiffusion(config.num_timesteps, config.signal_scale)
        self.block_encoder = BlockEncoder(config)
        self.edge_predictors: Any = nn.ModuleList(EdgePredictor(config) for _ in range(4))

    def loss(
        self, words: Words, gold: Tensor, complete: Tensor, noise: Tensor, timesteps: Tensor
    ) -> Tensor:
        """Each sentence's loss [B], for gold blocks [B, M, 5] that are padded with -1.

        A block that is not gold counts as false only on the `complete` levels [B, K].
        """
        raise NotImplementedError

    def predict(self, words: Words, noise: Tensor, threshold: Tensor) -> Found:
        """Denoise blocks from pure noise."""
        raise NotImplementedError

    def count_blocks(self, lengths: Tensor, gold: Tensor | None = None) -> Tensor:
        """How many blocks each sentence gets, whatever else is in its batch: [B]."""
        if gold is None:
            wanted = (lengths * self.config.blocks_per_word).long()
        else:
            wanted = count_gold(gold)
        return wanted.clamp(min=self.config.num_blocks)

    def draw_timesteps(self, noise: Tensor) -> Tensor:
        """Random training timesteps [B, N]: one a sentence, and T for a share of its blocks."""
        last = self.config.num_timesteps
        timesteps = torch.randint(1, last + 1, (len(noise), 1), device=noise.device)
        pure = torch.rand_like(noise[..., 0]) < self.config.pure_noise_rate
        return torch.where(pure, last, timesteps)

    def sizes(self, words: Words) -> Tensor:
        """How many values each of a block's five indices can take: [B, 1, 5]."""
        levels = torch.full_like(words.lengths, self.config.num_labels)
        return torch.stack([words.lengths] * 4 + [levels], -1)[:, None]

    def edge_loss(self, losses: Tensor) -> Tensor:
        """Weigh the four edges' losses (eq. 9): [..., 4] -> [...]."""
        head, tail = losses[..., :2].sum(-1), losses[..., 2:].sum(-1)
        return self.config.head_loss_weight * head + self.config.tail_loss_weight * tail


def count_gold(gold: Tensor) -> Tensor:
    """The number of gold blocks in each sentence: [B]."""
    return (gold[..., 0] >= 0).sum(-1)


def repeat_gold(gold: Tensor, num_blocks: int) -> Tensor:
    """Cycle through each sentence's gold blocks: [B, N, 5], all zero where there is none."""
    turns = torch.arange(num_blocks, device=gold.device) % count_gold(gold).clamp(min=1)[:, None]
    return take(gold, turns).clamp(min=0)


def greatest(counts: Tensor) -> int:
    """The greatest of the counts, as a size that stays variable in an exported graph."""
    size: Any = counts.max().item()
    torch._check(size >= 0)
    return size


def first_n(counts: Tensor, width: int) -> Tensor:
    """A mask [B, width] of each row's first `counts` places."""
    return torch.arange(width, device=counts.device) < counts[:, None]
