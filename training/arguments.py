"""Training settings that suit these models."""

import os
from dataclasses import dataclass

import torch
from transformers import TrainingArguments


@dataclass
class RelationTrainingArguments(TrainingArguments):
    """`TrainingArguments` with defaults that keep the best epoch on dev, and a few more settings.

    Args:
        learning_rate: The encoder's rate. By default 2e-4 for a narrow encoder, else 5e-5.
        head_learning_rate: The rate of the layers above it.
        bf16: By default on where the hardware has bf16 instructions, unless `accelerate launch`
            has set the precision.
        freeze_embeddings: Whether the encoder's word embeddings stay as they are. That is faster,
            and keeps the words seen in training comparable with those that were not.
        swap_names: For extraction, the share of training sentences whose entities are replaced
            with others of the same role, so that the model reads rather than remembers.
        perturbation: Above zero, each batch is also learned with its embeddings moved the way that
            most raises the loss, by this many times an embedding's length. That doubles the time.
        protocol: How rows are scored: one of `PROTOCOLS`. By default a benchmark's own, and for
            other rows `"exact"` or `"macro"`.
        overwrite_output_dir: Whether a fresh run may take over a folder that holds a model.
        metric_for_best_model: By default the protocol's headline score.
    """

    learning_rate: float | None = None
    head_learning_rate: float = 1e-3
    bf16: bool | None = None
    freeze_embeddings: bool = True
    swap_names: float = 0.0
    perturbation: float = 0.0
    protocol: str | None = None
    overwrite_output_dir: bool = False

    num_train_epochs: float = 10.0
    per_device_train_batch_size: int = 16
    per_device_eval_batch_size: int = 64
    warmup_steps: float = 0.1
    weight_decay: float = 0.01
    max_grad_norm: float = 1.5
    logging_strategy: str = "epoch"
    eval_strategy: str | None = None
    save_strategy: str | None = None
    save_total_limit: int | None = 2
    load_best_model_at_end: bool | None = None
    disable_tqdm: bool | None = False

    def __post_init__(self) -> None:
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 is None:
            launched = "ACCELERATE_MIXED_PRECISION" in os.environ
            self.bf16 = not (self.fp16 or launched) and has_native_bf16(self.use_cpu)
        self._align_strategies()
        if not 0 <= self.swap_names <= 1:
            raise ValueError(f"swap_names must lie between 0 and 1, not {self.swap_names}.")
        if self.perturbation < 0:
            raise ValueError(f"perturbation must not be negative, as {self.perturbation} is.")
        super().__post_init__()

    def _align_strategies(self) -> None:
        """Evaluate and save at the same points, since only a saved model can be restored."""
        given = self.eval_strategy, self.save_strategy
        strategy = "steps" if "steps" in given else "epoch"
        self.eval_strategy, self.save_strategy = (each or strategy for each in given)
        if given[0] is None:
            self.eval_steps: float | None = self.eval_steps or self.save_steps
        elif given[1] is None:
            self.save_steps: float = self.eval_steps or self.logging_steps
        if self.load_best_model_at_end is None:
            self.load_best_model_at_end = "no" not in given


def has_native_bf16(on_cpu: bool) -> bool:
    """Whether bf16 is fast here. Where it is emulated, it is much slower than fp32."""
    if on_cpu:
        return torch.cpu._is_avx512_bf16_supported()
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
