"""What the models share: a pretrained encoder under a freshly initialised head."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel, initialization

from ..configuration.base import RelationConfig
from ..configuration.hub import Publishable
from .onednn import fastest_kernels


class RelationModel(Publishable, PreTrainedModel):
    """Base of the models. Every parameter outside `encoder` belongs to the head."""

    config_class: type[RelationConfig]
    output_class: type
    label_layers: tuple[str, ...]  # their first rows stand for the labels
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
        pretrained = AutoModel.from_pretrained(
            encoder, dtype=torch.float32, use_safetensors=True, use_kernels=False
        )
        pretrained.config.name_or_path = ""  # a local path must not travel with the checkpoint
        config = cls.config_class.from_preset(
            preset,
            encoder_config=pretrained.config,
            id2label=_numbered(labels),
            provenance={} if Path(encoder).exists() else {"encoder": str(encoder)},
            **settings,
        )
        model = cls(config)
        model.encoder.load_state_dict(_without_pooler(pretrained).state_dict())
        return model

    @classmethod
    def from_pretrained(cls, *args: Any, labels: Iterable[str] | None = None, **kwargs: Any) -> Any:
        """Load a checkpoint, from safetensors only: a pickle can run code.

        With `labels` or `id2label`, the model is `adapted` to those.
        """
        if id2label := kwargs.pop("id2label", None):
            labels = [id2label[key] for key in sorted(id2label, key=int)]
            kwargs = {k: v for k, v in kwargs.items() if k not in ("label2id", "num_labels")}
        config: Any = kwargs.get("config")
        if saved := getattr(config, "_saved_id2label", None):
            labels, kwargs["config"] = config.labels, config.changed(id2label=saved)
        kwargs.setdefault("use_kernels", False)  # on CUDA they are fetched from the Hub, and run
        model = super().from_pretrained(*args, **kwargs | {"use_safetensors": True})
        return model if labels is None else model.adapted(labels)

    def adapted(self, labels: Iterable[str], **settings: Any) -> Self:
        """A copy to fine-tune on `labels`. Those that this model knows keep their weights.

        New labels start fresh, as do layers whose shape `settings` change.
        """
        config = self.config.changed(id2label=_numbered(labels), **settings)
        model = type(self)(config).to(self.device, self.dtype).train(self.training)
        known = {new: self.config.label2id.get(label) for new, label in enumerate(config.labels)}
        old, fresh = self.state_dict(), model.state_dict()
        for name in fresh.keys() & old.keys():
            if name.startswith(self.label_layers) and fresh[name].shape[1:] == old[name].shape[1:]:
                for new, index in known.items():
                    if index is not None:
                        fresh[name][new] = old[name][index]
                if len(fresh[name]) - len(known) == len(old[name]) - self.config.num_labels:
                    fresh[name][len(known) :] = old[name][self.config.num_labels :]
            elif fresh[name].shape == old[name].shape:
                fresh[name].copy_(old[name])
        return model

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        embeddings: Any = self.get_input_embeddings()
        with fastest_kernels(embeddings.weight, args[0] if args else kwargs["input_ids"]):
            return super().__call__(*args, **kwargs)

    def encode(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """The state of each piece: [B, pieces, d]."""
        return self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state

    def with_defaults(self, **inputs: Any) -> dict[str, Tensor]:
        """The inputs for inference with none left out, as an exported graph takes them."""
        return inputs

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


def _numbered(labels: Iterable[str]) -> dict[int, str]:
    numbered = dict(enumerate(labels))
    if isinstance(labels, str) or not numbered or len(set(numbered.values())) < len(numbered):
        raise ValueError("labels must list at least one relation, and each only once.")
    return numbered
