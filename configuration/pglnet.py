"""The settings of PGLNet."""

from string import ascii_uppercase
from typing import Any

from .base import RelationConfig

PRUNINGS = ("attention", "full_tree", "k_hop", "no_graph")


class PGLNetConfig(RelationConfig):
    """Settings of `PGLNetForRelationClassification`.

    The presets `"paper"` and `"paper_nary"` are the model as published, for relations within a
    sentence and for n-ary ones across sentences.

    Args:
        num_entities: How many entities a relation joins.
        num_graphs: The attention heads, each of which prunes the tree its own way (N).
        num_graph_layers: The graph convolutions (L).
        pruning: `"attention"` keeps the paths between the entities, and other edges as far as a
            head supports them. `"full_tree"`, `"k_hop"` and `"no_graph"` are the ablations.
        max_hops: How far from those paths `"k_hop"` reaches (K).
        residual: Whether the classifier reads the encoder's words beside the graph's.
        tree_dropout: The share of training rows that are read without their tree, so that one
            checkpoint serves with a parser and without.
    """

    model_type = "pglnet"
    task = "relation-classification"
    classes = (
        "configuration.pglnet.PGLNetConfig",
        "modeling.pglnet.model.PGLNetForRelationClassification",
        "processing.pglnet.PGLNetProcessor",
        "pipelines.classification.RelationClassificationPipeline",
    )
    presets = {
        "default": {},
        "paper": {"residual": False, "tree_dropout": 0.0},
        "paper_nary": {
            "residual": False,
            "tree_dropout": 0.0,
            "num_graphs": 2,
            "num_graph_layers": 1,
        },
    }

    num_entities: int = 2
    num_graphs: int = 3
    num_graph_layers: int = 2
    pruning: str = "attention"
    max_hops: int = 1
    residual: bool = True
    tree_dropout: float = 0.5

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.pruning not in PRUNINGS:
            raise ValueError(f"pruning must be one of {', '.join(PRUNINGS)}, not {self.pruning!r}.")
        if self.num_entities < 2:
            raise ValueError("num_entities must be at least 2.")
        if not 1 <= self.num_graphs <= self.head_size:
            raise ValueError("num_graphs must lie between 1 and head_size.")
        if self.num_graph_layers < 1:
            raise ValueError("num_graph_layers must be at least 1.")
        if not 0 <= self.tree_dropout <= 1:
            raise ValueError("tree_dropout must lie between 0 and 1.")

    @property
    def example(self) -> str | dict[str, Any]:
        """An input for the model card, with a tree in case the model needs one."""
        if self.tree_dropout and self.num_entities == 2:
            return "The <e1>flood</e1> was caused by <e2>rain</e2>."
        spans = [[2 * index, 2 * index + 1] for index in range(self.num_entities)]
        text = " ".join(ascii_uppercase[: len(spans)])
        return {"text": text, "entities": spans, "words": spans, "heads": list(range(len(spans)))}
