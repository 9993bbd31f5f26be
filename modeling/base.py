"""What the models share: a pretrained encoder under a freshly initialised head."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, Self

import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel, initialization

from ..configuration.base import RelationConfig


class RelationModel(PreTrainedModel):
    """Base of the models. Every parameter outside `encoder` belongs to the head."""

    config_class: type[RelationConfig]
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False  # the loss is a mean, which Trainer must scale for accumulation
    _supports_sdpa = True

    def __init__(self, config: RelationConfig) -> None:
        super().__init__(config)
        self.encoder = _without_pooler(AutoModel.from_config(config.encoder_config))

    @classmethod
    def from_encoder(
        cls,
        encoder: str | PathLike[str],
        labels: Iterable[str],
        preset: str = "default",
        **settings: Any,
    ) -> Self:
        """Start a model for `labels` from a pretrained encoder. `settings` go to the config."""
        labels = list(labels)
        if not labels or len(set(labels)) < len(labels):
            raise ValueError("labels must name at least one relation, and each only once.")
        pretrained = AutoModel.from_pretrained(encoder, dtype=torch.float32, use_safetensors=True)
        pretrained.config.name_or_path = ""  # a local path must not travel with the checkpoint
        config = cls.config_class.from_preset(
            preset, encoder_config=pretrained.config, id2label=dict(enumerate(labels)), **settings
        )
        model = cls(config)
        model.encoder.load_state_dict(_without_pooler(pretrained).state_dict())
        return model

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Self:
        """Load a checkpoint, from safetensors only: a pickle can run code."""
        return super().from_pretrained(*args, **kwargs | {"use_safetensors": True})

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Linear):  # the stock deviation of 0.02 starves a narrow head
            initialization.xavier_uniform_(module.weight)


def _without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    """Drop the pooler, whose weights would get no gradient and so stop distributed training."""
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder
