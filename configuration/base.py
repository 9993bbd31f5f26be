"""The settings that every model shares: its encoder, its labels and its checkpoint format."""

import copy
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .card import write_card
from .shipping import IS_SHIPPED, ship_code, shipped_name

FORMAT_VERSION = 1

_ACCEPTED: dict[Any, Any] = {bool: bool, int: int, float: int | float, str: str}


class RelationConfig(PreTrainedConfig):
    """Base of the models' configs.

    Args:
        encoder_config: The config of the text encoder, whose weights are part of the checkpoint.
        head_size: The width of the layers above the encoder.
        dropout: The dropout rate in those layers.
        format_version: The layout of the checkpoint.
        provenance: What the model card says of its encoder, data, scores, command and licence.
    """

    sub_configs_defaults = {"encoder_config": SubConfigSpec(AutoConfig, model_type="bert")}
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    task: ClassVar[str]
    classes: ClassVar[tuple[str, str, str, str]]  # the config, model, processor and pipeline

    encoder_config: Any = None
    head_size: int = 256
    dropout: float = 0.1
    format_version: int = FORMAT_VERSION
    provenance: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format {self.format_version}, and this triplekit reads "
                f"formats up to {FORMAT_VERSION}. Upgrade triplekit to load it."
            )
        # The base class resets the attention implementation of its sub-configs. On the config of
        # a live encoder, that would make the encoder ignore its padding mask.
        self.encoder_config = copy.deepcopy(self.encoder_config)
        if not IS_SHIPPED:  # the package serves the task, so nobody need trust a checkpoint's code
            kwargs.pop("auto_map", None)
            kwargs.pop("custom_pipelines", None)
        super().__post_init__(**kwargs)
        self.label2id = {label: index for index, label in enumerate(self.labels)}

    @classmethod
    def from_preset(cls, preset: str, **settings: Any) -> Self:
        """Build the config that `presets` names, with `settings` on top."""
        if preset not in cls.presets:
            raise ValueError(f"Unknown preset {preset!r}. Choose from {', '.join(cls.presets)}.")
        return cls(**cls.presets[preset] | cls.checked(settings))

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """The Auto classes apply other labels here, so the saved ones are noted for the model."""
        if (labels := kwargs.pop("labels", None)) is not None:
            kwargs["id2label"] = dict(enumerate(labels))
        result = super().from_dict(config_dict, **kwargs)
        if "id2label" in kwargs:
            config = result[0] if isinstance(result, tuple) else result
            config.id2label = {int(index): label for index, label in config.id2label.items()}
            config._saved_id2label = config_dict["id2label"]
        return result

    def changed(self, **settings: Any) -> Self:
        """A copy with other settings."""
        return type(self)(**self.to_dict() | self.checked(settings))

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: Any) -> None:
        """Save the config, the model card, and the code that loads them without the package."""
        super().save_pretrained(save_directory, **kwargs)
        ship_code(Path(save_directory), self.model_type, self.classes)
        write_card(Path(save_directory), self)

    def to_dict(self) -> dict[str, Any]:
        config, model, processor, pipeline = (
            shipped_name(self.model_type, each.rpartition(".")[2]) for each in self.classes
        )
        settings = {k: v for k, v in super().to_dict().items() if k != "_saved_id2label"}
        return settings | {
            "auto_map": {"AutoConfig": config, "AutoModel": model, "AutoProcessor": processor},
            "custom_pipelines": {
                self.task: {"impl": pipeline, "pt": ["AutoModel"], "type": "text"}
            },
        }

    @classmethod
    def checked(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The settings, if this config has them all and their values are of the right kind."""
        kinds = {field.name: field.type for field in fields(cls)}
        for name, value in settings.items():
            if name not in kinds:
                raise ValueError(f"{cls.__name__} has no setting {name!r}.")
            if kinds[name] in _ACCEPTED and not isinstance(value, _ACCEPTED[kinds[name]]):
                raise ValueError(f"{name} must be like {getattr(cls, name)!r}, not {value!r}.")
        return settings

    @property
    def labels(self) -> list[str]:
        """The relations' names, in the order of their ids."""
        return [label for _, label in sorted((self.id2label or {}).items())]
