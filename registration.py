"""Makes the models and tasks known to transformers."""

from pathlib import Path
from typing import NamedTuple

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .modeling.base import RelationModel
from .modeling.iped.model import IPEDForTripleExtraction
from .modeling.pglnet.model import PGLNetForRelationClassification
from .pipelines.base import RelationPipeline
from .pipelines.classification import RelationClassificationPipeline
from .pipelines.extraction import TripleExtractionPipeline
from .processing.base import RelationProcessor
from .processing.iped import IPEDProcessor
from .processing.pglnet import PGLNetProcessor

STARTERS = Path(__file__).parent / "starters"


class Family(NamedTuple):
    """The classes that serve one task, and its default model."""

    model: type[RelationModel]
    processor: type[RelationProcessor]
    pipeline: type[RelationPipeline]
    starter: Path


FAMILIES = {
    "triple-extraction": Family(
        IPEDForTripleExtraction, IPEDProcessor, TripleExtractionPipeline, STARTERS / "extraction"
    ),
    "relation-classification": Family(
        PGLNetForRelationClassification,
        PGLNetProcessor,
        RelationClassificationPipeline,
        STARTERS / "classification",
    ),
}


def register() -> None:
    """Register each family with the Auto classes, and its task with `pipeline`."""
    for task, (model, processor, pipeline, starter) in FAMILIES.items():
        config = model.config_class
        AutoConfig.register(config.model_type, config)
        AutoModel.register(config, model)
        AutoProcessor.register(config, processor)
        default = {"model": (str(starter), None)}
        PIPELINE_REGISTRY.register_pipeline(task, pipeline, model, default, type="text")
