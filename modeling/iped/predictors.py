"""The edge and level predictors (section 3.3.2)."""

from torch import Tensor, nn
from torch.nn import functional

from ...configuration.iped import IPEDConfig
from ..words import IMPOSSIBLE, Words


class EdgePredictor(nn.Module):
    """Scores each word as one edge of each block, with a biaffine layer (eq. 8).

    The full tensor would have 10^9 weights at the paper's width. The product of two affine maps
    has the same bilinear, linear and constant terms at a low rank.
    """

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__()
        self.biaffine = config.biaffine
        self.word = nn.Linear(config.head_size, config.biaffine_size)
        self.block = nn.Linear(config.head_size, config.biaffine_size)
        self.readout = nn.Linear(config.biaffine_size, 1, bias=False)

    def forward(self, words: Words, blocks: Tensor) -> tuple[Tensor, Tensor]:
        """The logits [B, N, L], and the fused features [B, N, L, rank] that they are read from."""
        word, block = self.word(words.states)[:, None], self.block(blocks)[:, :, None]
        features = functional.gelu(word * block if self.biaffine else word + block)
        return _among_words(self.readout(features)[..., 0], words), features

    def logits(self, words: Words, blocks: Tensor) -> Tensor:
        """The logits alone. With no activation, one matrix product replaces the features."""
        if not self.biaffine:
            return self(words, blocks)[0]
        queries = self.block(blocks) * self.readout.weight
        return _among_words(queries @ self.word(words.states).mT, words)


def _among_words(logits: Tensor, words: Words) -> Tensor:
    return logits.float().masked_fill(~words.mask[:, None], IMPOSSIBLE)


class CrossAttention(nn.Module):
    """Attention from a flat list of queries, so that no linear layer is spent on padding."""

    def __init__(self, size: int, memory_size: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(memory_size, size)
        self.value = nn.Linear(memory_size, size)
        self.output = nn.Linear(size, size)

    def forward(self, queries: Tensor, slots: Tensor, memory: Words) -> Tensor:
        places = slots.flatten().cumsum(0).view_as(slots) - 1  # an empty slot repeats a query
        padded = functional.embedding(places.clamp(min=0), self.query(queries))
        query, key, value = (
            states.unflatten(-1, (self.num_heads, -1)).transpose(1, 2)
            for states in (padded, self.key(memory.states), self.value(memory.states))
        )
        # torch's fused attention cannot be exported for a varying number of queries.
        logits = query @ (key.mT * key.shape[-1] ** -0.5)
        attended = logits.masked_fill(~memory.mask[:, None, None], IMPOSSIBLE).softmax(-1) @ value
        return self.output(attended.transpose(1, 2)[slots].flatten(1))


class MeanContext(nn.Module):
    """The ablation of cross-attention: every query gets the mean of its memory."""

    def __init__(self, size: int, memory_size: int) -> None:
        super().__init__()
        self.output = nn.Linear(memory_size, size)

    def forward(self, queries: Tensor, slots: Tensor, memory: Words) -> Tensor:
        return self.output(memory.mean(memory.mask[:, None])).expand(*slots.shape, -1)[slots]


class LevelPredictor(nn.Module):
    """Cross-attention and a perceptron that give each query one logit a level."""

    def __init__(self, config: IPEDConfig, memory_size: int, num_levels: int) -> None:
        super().__init__()
        size = config.head_size
        self.context = (
            CrossAttention(size, memory_size, config.num_attention_heads)
            if config.cross_attention
            else MeanContext(size, memory_size)
        )
        self.perceptron = nn.Sequential(
            nn.LayerNorm(size),
            nn.Linear(size, 2 * size),
            nn.GELU(),
            nn.Dropout(config.dropout),
            nn.Linear(2 * size, num_levels),
        )

    def forward(self, queries: Tensor, slots: Tensor, memory: Words) -> Tensor:
        """[Q, d] -> [Q, levels]. The queries fill the true places of `slots` [B, P], in order."""
        return self.perceptron(queries + self.context(queries, slots, memory)).float()
