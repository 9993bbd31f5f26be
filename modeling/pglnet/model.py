"""PGLNet as a transformers model."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from ...configuration.pglnet import PGLNetConfig
from ..base import RelationModel
from ..words import IMPOSSIBLE, WordPooler, Words
from .convolution import GraphConvolution, adjacency
from .pruning import AttentionPruning, FixedPruning


@dataclass
class PGLNetOutput(ModelOutput):
    """The labels' logits, and the loss if labels were given.

    Args:
        loss: The mean cross-entropy.
        logits: One for each label, [B, K].
        edge_weights: How much of the edge from each word to its parent each head kept, [B, N, L].
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    edge_weights: Tensor | None = None


class PGLNetForRelationClassification(RelationModel):
    """Names the relation of given entities. `PGLNetProcessor` makes its input and reads it out."""

    config_class = PGLNetConfig
    output_class = PGLNetOutput
    label_layers = ("classifier.",)

    def __init__(self, config: PGLNetConfig) -> None:
        super().__init__(config)
        size = config.head_size
        self.word_pooler = WordPooler(config.encoder_config.hidden_size, size, config.dropout)
        self.norm = nn.LayerNorm(size)
        if config.pruning != "no_graph":
            pruning = AttentionPruning if config.pruning == "attention" else FixedPruning
            self.pruning = pruning(config)
            self.convolution = GraphConvolution(config)
        self.perceptron = nn.Sequential(
            nn.Linear((1 + config.num_entities) * size, size),
            nn.GELU(),
            nn.Dropout(config.dropout),
        )
        self.classifier = nn.Linear(size, config.num_labels)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_pieces: Tensor,
        word_shapes: Tensor,
        word_mask: Tensor,
        entities: Tensor,
        parents: Tensor,
        hops: Tensor,
        labels: Tensor | None = None,
    ) -> PGLNetOutput:
        """Classify each window.

        Args:
            input_ids: The windows' pieces, with the entities marked, [B, pieces].
            attention_mask: Which pieces are not padding, [B, pieces].
            word_pieces: The places of each word's first and last piece, [B, L, 2].
            word_shapes: Each word's capitalisation, [B, L].
            word_mask: Which words are not padding, [B, L].
            entities: Each entity's first and last word, [B, E, 2].
            parents: Each word's parent in the tree, [B, L].
            hops: Each word's distance from the paths between the entities, [B, L].
            labels: The ids of the gold labels, [B].
        """
        if input_ids.shape[0] == 0:  # blank texts have no window
            return PGLNetOutput(logits=input_ids.new_zeros(0, self.config.num_labels).float())
        if entities.shape[1] != self.config.num_entities:
            raise ValueError(
                f"The model relates {self.config.num_entities} entities, not {entities.shape[1]}."
            )
        pieces = self.encode(input_ids, attention_mask)
        words = Words(self.norm(self.word_pooler(pieces, word_pieces, word_shapes)), word_mask)

        states, weights = words.states, None
        if self.config.pruning != "no_graph":
            is_edge = word_mask & (parents != words.positions)
            weights = self.pruning(words, parents, hops) * is_edge[:, None]
            convolved = self.convolution(states, adjacency(weights, parents))
            states = states + convolved if self.config.residual else convolved

        if self.config.pruning == "k_hop":
            word_mask = word_mask & (hops <= self.config.max_hops)
        pools = torch.cat([word_mask[:, None], words.inside(*entities.unbind(-1))], 1)
        pooled = states[:, None].masked_fill(~pools[..., None], IMPOSSIBLE).amax(2)  # eq. 8 to 10
        logits = self.classifier(self.perceptron(pooled.flatten(1))).float()  # eq. 11
        loss = None if labels is None else functional.cross_entropy(logits, labels)
        return PGLNetOutput(loss=loss, logits=logits, edge_weights=weights)
