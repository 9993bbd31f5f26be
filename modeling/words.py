"""From the encoder's pieces to one vector a word."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

NUM_SHAPES = 5  # lower case, Capitalised, UPPER CASE, digits, other
IMPOSSIBLE = -1e4  # a logit that softmax turns to zero, and that half precision can hold


class Words(NamedTuple):
    """The words of a padded batch."""

    states: Tensor  # [B, L, d]
    mask: Tensor  # [B, L], false at padding

    @property
    def lengths(self) -> Tensor:
        """The number of words in each sentence: [B]."""
        return self.mask.sum(-1)

    @property
    def positions(self) -> Tensor:
        """0, 1, ..., L - 1."""
        return torch.arange(self.mask.shape[1], device=self.mask.device)

    def inside(self, first: Tensor, last: Tensor) -> Tensor:
        """Which words lie from `first` to `last`, both included: [B, N] -> [B, N, L]."""
        return (first[..., None] <= self.positions) & (self.positions <= last[..., None])

    def mean(self, chosen: Tensor) -> Tensor:
        """The mean of the chosen words, or zero if there is none: [B, N, L] -> [B, N, d]."""
        weights = chosen / chosen.sum(-1, keepdim=True).clamp(min=1)
        return weights.to(self.states.dtype) @ self.states


def take(values: Tensor, indices: Tensor) -> Tensor:
    """Pick rows within each sentence: [B, L, ...] at [B, N] -> [B, N, ...]."""
    return values[torch.arange(values.shape[0], device=values.device)[:, None], indices]


class WordPooler(nn.Module):
    """A word is its first and last piece, and its shape, which an uncased encoder cannot see."""

    def __init__(self, encoder_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.projection = nn.Linear(2 * encoder_size, size)
        self.shapes = nn.Embedding(NUM_SHAPES, size)

    def forward(self, pieces: Tensor, word_pieces: Tensor, word_shapes: Tensor) -> Tensor:
        ends = take(pieces, word_pieces.flatten(1)).unflatten(1, (-1, 2)).flatten(2)
        return self.projection(self.dropout(ends)) + self.shapes(word_shapes)


class BiLSTM(nn.Module):
    """A residual BiLSTM that never reads padding.

    Reversing each sentence in place does the job of packing, and keeps the fused kernels.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(size, size // 2, batch_first=True)
        self.backwards = nn.LSTM(size, size // 2, batch_first=True)
        self.norm = nn.LayerNorm(size)

    def forward(self, words: Words) -> Words:
        mirror = (words.lengths[:, None] - 1 - words.positions).clamp(min=0)
        # oneDNN has no half-precision LSTM for many CPUs, and autocast does not check.
        with torch.autocast("cpu", enabled=False):
            states = words.states.to(self.norm.weight.dtype)
            ahead = self.forwards(states)[0]
            behind = take(self.backwards(take(states, mirror))[0], mirror)
        return Words(self.norm(states + torch.cat([ahead, behind], -1)), words.mask)
