"""The settings that every model shares: its encoder, its labels and its checkpoint format."""

import copy
from dataclasses import fields
from typing import Any, ClassVar, Self

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

FORMAT_VERSION = 1

_ACCEPTED: dict[Any, Any] = {bool: bool, int: int, float: int | float, str: str}


class RelationConfig(PreTrainedConfig):
    """Base of the models' configs.

    Args:
        encoder_config: The config of the text encoder, whose weights are part of the checkpoint.
        head_size: The width of the layers above the encoder.
        dropout: The dropout rate in those layers.
        format_version: The layout of the checkpoint.
    """

    sub_configs_defaults = {"encoder_config": SubConfigSpec(AutoConfig, model_type="bert")}
    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    encoder_config: Any = None
    head_size: int = 256
    dropout: float = 0.1
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format {self.format_version}, and this triplekit reads "
                f"formats up to {FORMAT_VERSION}. Upgrade triplekit to load it."
            )
        # The base class resets the attention implementation of its sub-configs. On the config of
        # a live encoder, that would make the encoder ignore its padding mask.
        self.encoder_config = copy.deepcopy(self.encoder_config)
        super().__post_init__(**kwargs)
        self.label2id = {label: index for index, label in enumerate(self.labels)}

    @classmethod
    def from_preset(cls, preset: str, **settings: Any) -> Self:
        """Build the config that `presets` names, with `settings` on top."""
        if preset not in cls.presets:
            raise ValueError(f"Unknown preset {preset!r}. Choose from {', '.join(cls.presets)}.")
        kinds = {field.name: field.type for field in fields(cls)}
        for name, value in settings.items():
            if name not in kinds:
                raise ValueError(f"{cls.__name__} has no setting {name!r}.")
            if kinds[name] in _ACCEPTED and not isinstance(value, _ACCEPTED[kinds[name]]):
                raise ValueError(f"{name} must be like {getattr(cls, name)!r}, not {value!r}.")
        return cls(**cls.presets[preset] | settings)

    @property
    def labels(self) -> list[str]:
        """The relations' names, in the order of their ids."""
        return [label for _, label in sorted((self.id2label or {}).items())]
