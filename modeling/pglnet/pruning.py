"""Which edges of the tree stay, and how much. The paper gives no rule, so this one is ours."""

from torch import Tensor, nn

from ...configuration.pglnet import PGLNetConfig
from ..words import IMPOSSIBLE, Words, take

LEAST_SUPPORT = 0.5


class AttentionPruning(nn.Module):
    """The paths between the entities stay, and any other edge as far as a head supports it.

    An edge's support is the attention between its two words, over that of a head that attends
    evenly. It is cut below a half, whole from one and a half, and differentiable in between.
    """

    def __init__(self, config: PGLNetConfig) -> None:
        super().__init__()
        self.num_graphs = config.num_graphs
        size = config.head_size // config.num_graphs * config.num_graphs
        self.query = nn.Linear(config.head_size, size)
        self.key = nn.Linear(config.head_size, size, bias=False)

    def forward(self, words: Words, parents: Tensor, hops: Tensor) -> Tensor:
        """The weight of each edge for each head: [B, N, L]."""
        attention = self.attention(words)
        index = parents[:, None, :, None].expand(-1, self.num_graphs, -1, -1)
        both_ways = (attention + attention.mT).gather(-1, index)[..., 0]
        support = both_ways / 2 * words.lengths[:, None, None]
        on_path = _within(0, parents, hops)[:, None]
        return (support - LEAST_SUPPORT).clamp(0, 1).masked_fill(on_path, 1.0)

    def attention(self, words: Words) -> Tensor:
        """The progressive weighted graphs (eq. 2 to 5): [B, N, L, L]."""
        query, key = (
            layer(words.states).unflatten(-1, (self.num_graphs, -1)).transpose(1, 2)
            for layer in (self.query, self.key)
        )
        logits = (query @ key.mT).float() * query.shape[-1] ** -0.5
        return logits.masked_fill(~words.mask[:, None, None], IMPOSSIBLE).softmax(-1)


class FixedPruning(nn.Module):
    """The ablations: every head gets the full tree, or the part within K hops of the paths."""

    def __init__(self, config: PGLNetConfig) -> None:
        super().__init__()
        self.num_graphs = config.num_graphs
        self.max_hops = config.max_hops if config.pruning == "k_hop" else float("inf")

    def forward(self, words: Words, parents: Tensor, hops: Tensor) -> Tensor:
        kept = _within(self.max_hops, parents, hops)
        return kept[:, None].expand(-1, self.num_graphs, -1).float()


def _within(max_hops: float, parents: Tensor, hops: Tensor) -> Tensor:
    """The edges whose two words are at most that far from the paths: [B, L]."""
    return hops.maximum(take(hops, parents)) <= max_hops
