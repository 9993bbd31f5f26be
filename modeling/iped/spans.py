"""Candidate entities and their pairs. S counts a sentence's spans, and P its pairs."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...configuration.iped import IPEDConfig
from ..words import Words, take
from .denoiser import first_n, greatest
from .predictors import LevelPredictor

MAX_DISTANCE = 32
KEY_BASE = 2**20  # a span's two ends are the digits of one number, which can be sorted


def distance_ids(distances: Tensor) -> Tensor:
    """Rows of a table with 2 * MAX_DISTANCE + 1 entries, for signed distances in words."""
    return distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE


def distinct_spans(ends: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Each sentence's distinct spans [B, S, 2] among those in `mask`, and their own mask."""
    absent = KEY_BASE**2
    keys = (ends[..., 0] * KEY_BASE + ends[..., 1]).where(mask, absent).sort().values
    repeated = functional.pad(keys[:, 1:] == keys[:, :-1], (1, 0))
    keys = keys.masked_fill(repeated, absent).sort().values
    keys = keys.narrow(1, 0, greatest((keys < absent).sum(-1)))
    return torch.stack([keys // KEY_BASE % KEY_BASE, keys % KEY_BASE], -1), keys < absent


class Spans(NamedTuple):
    """Spans of words, with the logit that each is an entity."""

    ends: Tensor  # [B, S, 2], the first and the last word
    states: Tensor  # [B, S, d]
    logits: Tensor  # [B, S]

    def top(self, priority: Tensor, counts: Tensor) -> Spans:
        """The spans by falling priority, as many as the greatest of `counts`."""
        order = priority.topk(greatest(counts)).indices
        return Spans(*(take(part, order) for part in self))


class Pairs(NamedTuple):
    """Ordered pairs of spans."""

    heads: Tensor  # [B, P], indices of spans
    tails: Tensor  # [B, P]
    mask: Tensor  # [B, P]

    @classmethod
    def among_first(cls, counts: Tensor) -> Self:
        """Every pair of each sentence's first n spans, with pair (i, j) at place i * n + j."""
        mask = first_n(counts.square(), greatest(counts.square()))
        places = torch.arange(mask.shape[1], device=mask.device) * mask
        width = counts.clamp(min=1)[:, None]
        return cls(places // width, places % width, mask)

    def select(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """The head's and the tail's values for each true pair: [B, S, ...] -> two of [Q, ...]."""
        windows, places = self.mask.nonzero(as_tuple=True)
        return (
            values[windows, self.heads[windows, places]],
            values[windows, self.tails[windows, places]],
        )


class SpanEncoder(nn.Module):
    """Reads a span from its first word, its last word, its mean and its width."""

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__()
        size = config.head_size
        self.projection = nn.Linear(3 * size, size)
        self.width = nn.Embedding(2 * MAX_DISTANCE + 1, size)
        self.dropout = nn.Dropout(config.dropout)
        self.entity = nn.Linear(size, 1)

    def forward(self, words: Words, ends: Tensor) -> Spans:
        first, last = ends.unbind(-1)
        parts = take(words.states, first), take(words.states, last)
        states = self.projection(torch.cat([*parts, words.mean(words.inside(first, last))], -1))
        states = self.dropout(functional.gelu(states + self.width(distance_ids(last - first))))
        return Spans(ends, states, self.entity(states)[..., 0].float())


class PairScorer(nn.Module):
    """Gives each pair of spans one logit a relation. None above zero means no triple."""

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__()
        size = config.head_size
        self.head = nn.Linear(size, size)
        self.tail = nn.Linear(size, size)
        self.projection = nn.Linear(2 * size, size)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, size)
        self.level_predictor = LevelPredictor(config, size, config.num_labels)

    def forward(self, words: Words, spans: Spans, pairs: Pairs) -> Tensor:
        """The logits of the true pairs: [Q, K]."""
        head_ends, tail_ends = take(spans.ends, pairs.heads), take(spans.ends, pairs.tails)
        gap_start = head_ends[..., 1].minimum(tail_ends[..., 1]) + 1
        gap_end = head_ends[..., 0].maximum(tail_ends[..., 0]) - 1
        between = words.mean(words.inside(gap_start, gap_end))[pairs.mask]
        distance = self.distance(distance_ids(tail_ends - head_ends)[..., 0][pairs.mask])
        head, tail = pairs.select(
            torch.stack([self.head(spans.states), self.tail(spans.states)], 2)
        )
        head, tail = head[:, 0], tail[:, 1]
        queries = head + tail + distance + self.projection(torch.cat([head * tail, between], -1))
        return self.level_predictor(queries, pairs.mask, words)
