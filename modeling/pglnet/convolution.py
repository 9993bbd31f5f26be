"""The progressive graph convolution."""

import torch
from torch import Tensor, nn

from ...configuration.pglnet import PGLNetConfig


def adjacency(weights: Tensor, parents: Tensor) -> Tensor:
    """Undirected edges with self-loops, each row summing to one: [B, N, L] -> [B, N, L, L]."""
    positions = torch.arange(parents.shape[1], device=parents.device)
    upwards = weights[..., None] * (parents[:, None, :, None] == positions)
    matrix = upwards + upwards.mT + (positions[:, None] == positions)
    return matrix / matrix.sum(-1, keepdim=True)


class GraphConvolution(nn.Module):
    """Layers whose weights the heads share, each head with its own graph and bias (eq. 7)."""

    def __init__(self, config: PGLNetConfig) -> None:
        super().__init__()
        size, layers = config.head_size, range(config.num_graph_layers)
        self.weights = nn.ModuleList(nn.Linear(size, size, bias=False) for _ in layers)
        self.biases = nn.ModuleList(nn.Embedding(config.num_graphs, size) for _ in layers)
        self.dropout = nn.Dropout(config.dropout)
        self.merge = nn.Linear(config.num_graphs * size, size)

    def forward(self, states: Tensor, graphs: Tensor) -> Tensor:
        """[B, L, d] over [B, N, L, L] -> [B, L, d]."""
        states, graphs = states[:, None], graphs.to(states.dtype)
        for weight, bias in zip(self.weights, self.biases, strict=True):
            states = (graphs @ weight(states) + bias.weight[:, None]).relu()  # type: ignore[index]
        return self.merge(self.dropout(states.transpose(1, 2).flatten(2)))
