"""The representation of noisy blocks (section 3.3.1)."""

import torch
from torch import Tensor, nn

from ...configuration.iped import IPEDConfig
from ..words import Words


class CoAttention(nn.Module):
    """Weighs each block by its affinity with the sentence (eq. 4 to 7)."""

    def __init__(self, size: int, rank: int) -> None:
        super().__init__()
        self.affinity = nn.Linear(size, size, bias=False)
        self.block = nn.Linear(size, rank)
        self.word = nn.Linear(size, rank, bias=False)
        self.weight = nn.Linear(rank, 1)

    def forward(self, words: Words, blocks: Tensor) -> Tensor:
        affinity = self.affinity(blocks) @ words.states.mT * blocks.shape[-1] ** -0.5  # [B, N, L]
        affinity = affinity.tanh() * words.mask[:, None]
        # Eq. 5 prints the block in both terms; the co-attention that it cites has the sentence.
        context = affinity @ self.word(words.states) / words.lengths[:, None, None]
        hidden = (self.block(blocks) + context).tanh()
        # Eq. 6 has a softmax over blocks, which would tie a block's scale to their number.
        return self.weight(hidden).sigmoid() * blocks


class Addition(nn.Module):
    """The ablation of co-attention: each block plus the sentence's mean."""

    def forward(self, words: Words, blocks: Tensor) -> Tensor:
        return blocks + words.mean(words.mask[:, None])


class BlockEncoder(nn.Module):
    """Gives each block an edge and a level representation, fused with the sentence and the time."""

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__()
        self.levels = nn.Embedding(config.num_labels, config.head_size)
        self.edge_fusion, self.level_fusion = (
            CoAttention(config.head_size, config.biaffine_size)
            if config.co_attention
            else Addition()
            for _ in range(2)
        )

    def forward(self, words: Words, blocks: Tensor, timesteps: Tensor) -> tuple[Tensor, Tensor]:
        """[B, N, 5] indices -> two of [B, N, d]."""
        head, tail = blocks[..., :2], blocks[..., 2:4]  # noise may have swapped a span's ends
        covered = words.inside(*head.aminmax(dim=-1)) | words.inside(*tail.aminmax(dim=-1))
        size = words.states.shape[-1]
        time = sinusoids(timesteps, size).to(words.states.dtype)
        edges = self.edge_fusion(words, words.mean(covered))
        levels = self.level_fusion(words, self.levels(blocks[..., 4]) * size**0.5)
        return edges + time, levels + time


def sinusoids(timesteps: Tensor, size: int) -> Tensor:
    """The Transformer's position embedding, of time: [B, N] -> [B, N, size]."""
    frequencies = 10_000 ** -(torch.arange(0, size, 2, device=timesteps.device) / size)
    angles = timesteps[..., None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], -1)
