"""Turn text into facts. Importing triplekit registers its models and tasks with transformers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .configuration.iped import IPEDConfig
from .configuration.pglnet import PGLNetConfig
from .modeling.iped.model import IPEDForTripleExtraction
from .modeling.pglnet.model import PGLNetForRelationClassification
from .processing.iped import IPEDProcessor
from .processing.pglnet import PGLNetProcessor
from .registration import register

if TYPE_CHECKING:
    from .dataset_scripts.annotations import load_annotations
    from .dataset_scripts.benchmarks import load_benchmark
    from .graph.exports import export_graph, to_networkx
    from .graph.merging import KnowledgeGraph, build_graph
    from .training.arguments import RelationTrainingArguments
    from .training.label_metrics import LabelMetric, PubMedMetric, SemEvalMetric, TACREDMetric
    from .training.trainer import RelationTrainer
    from .training.triple_metric import TripleMetric

__all__ = [
    "IPEDConfig",
    "IPEDForTripleExtraction",
    "IPEDProcessor",
    "KnowledgeGraph",
    "LabelMetric",
    "PGLNetConfig",
    "PGLNetForRelationClassification",
    "PGLNetProcessor",
    "PubMedMetric",
    "RelationTrainer",
    "RelationTrainingArguments",
    "SemEvalMetric",
    "TACREDMetric",
    "TripleMetric",
    "build_graph",
    "export_graph",
    "load_annotations",
    "load_benchmark",
    "to_networkx",
]

# Imported on first use, so that inference does not wait for the training libraries.
_LAZY = {
    "RelationTrainer": ".training.trainer",
    "RelationTrainingArguments": ".training.arguments",
    "LabelMetric": ".training.label_metrics",
    "PubMedMetric": ".training.label_metrics",
    "SemEvalMetric": ".training.label_metrics",
    "TACREDMetric": ".training.label_metrics",
    "TripleMetric": ".training.triple_metric",
    "KnowledgeGraph": ".graph.merging",
    "build_graph": ".graph.merging",
    "export_graph": ".graph.exports",
    "to_networkx": ".graph.exports",
    "load_annotations": ".dataset_scripts.annotations",
    "load_benchmark": ".dataset_scripts.benchmarks",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


register()
