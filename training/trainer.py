"""A `Trainer` that takes rows of text, and scores them as the pipelines read them."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import TrainerControl, TrainingArguments
from transformers.trainer_utils import TrainOutput

from ..dataset_scripts.benchmarks import BENCHMARKS
from ..registration import FAMILIES
from .arguments import RelationTrainingArguments
from .classification import Classification
from .extraction import Extraction
from .perturbation import adversarial_passes
from .protocols import protocol_for
from .sampling import LengthSampler
from .saving import SavingTrainer

TASKS: dict[str, Any] = {"triple-extraction": Extraction, "relation-classification": Classification}
INHERITED_FACTS = ("encoder", "license", "credit")

WIDEST_NARROW_ENCODER = 512
NARROW_ENCODER_RATE, WIDE_ENCODER_RATE = 2e-4, 5e-5


class RelationTrainer(SavingTrainer):
    """Trains a model on rows. The best epoch and the threshold are chosen on `eval_dataset`.

    Args:
        model: A model from `from_encoder` or `from_pretrained`.
        args: `RelationTrainingArguments`, or stock `TrainingArguments`, which are followed as
            they are.
        train_dataset: The training rows.
        eval_dataset: The dev rows. Without them, the last epoch is kept.
        processing_class: The model's processor, which takes the model's labels and is saved
            with it.
    """

    args: RelationTrainingArguments
    control: TrainerControl
    model: Any
    model_wrapped: Any
    optimizer: Any
    processing_class: Any

    def __init__(
        self,
        model: Any,
        args: TrainingArguments | None = None,
        *,
        processing_class: Any,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        **kwargs: Any,
    ) -> None:
        args = _completed(args or RelationTrainingArguments(), model.config, eval_dataset)
        processing_class.labels = model.config.labels
        self.task = TASKS[model.config.task](model.config, processing_class, args)
        self.data_facts = _data_facts(train_dataset or [])
        if train_dataset is not None:
            train_dataset = self.task.examples(list(train_dataset), eval_dataset or [])
        model.get_input_embeddings().requires_grad_(not args.freeze_embeddings)
        super().__init__(
            model,
            args,
            data_collator=processing_class.collate,
            train_dataset=train_dataset,
            eval_dataset=eval_dataset or None,
            processing_class=processing_class,
            **kwargs,
        )

    def train(self, resume_from_checkpoint: str | bool | None = None, **kwargs: Any) -> TrainOutput:
        """Train, then leave the model with its best weights and their best threshold.

        `resume_from_checkpoint=True` goes on from the last whole checkpoint, if there is one.
        """
        checkpoint, config = self._starting_point(resume_from_checkpoint), self.model.config
        inherited = {k: v for k, v in (config.provenance or {}).items() if k in INHERITED_FACTS}
        config.provenance = inherited | self.data_facts
        self.task.reset()
        with self._fastest_attention():
            output = super().train(checkpoint, **kwargs)
        # Without the autocast that training wraps around it, the model acts as it will once loaded.
        self.accelerator.unwrap_model(self.model_wrapped, keep_fp32_wrapper=False)
        self.model_wrapped = self.model
        self.model._is_accelerate_prepared = False  # or a later run would get no autocast
        if self.eval_dataset is not None:
            self._score(self.eval_dataset, "validation", tune=True)
        return output

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        step = partial(super().training_step, *args, **kwargs)
        if not self.args.perturbation:
            return step()
        return adversarial_passes(step, self.model.get_input_embeddings(), self.args.perturbation)

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Score rows against their raw gold. Only training tunes the threshold, and only on dev.

        With `metric_key_prefix="test"`, the scores go on the model card beside dev's.
        """
        rows = self.eval_dataset if eval_dataset is None else eval_dataset
        if not rows:
            raise ValueError("There are no rows to evaluate: give an eval_dataset.")
        split = "test" if metric_key_prefix == "test" else None
        scores = self._score(rows, split, tune=self.is_in_train and eval_dataset is None)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def predict(self, test_dataset: Any, **options: Any) -> list[Any]:
        """The pipeline's result for each row, with the work shared between the processes."""
        run, rows = self.pipeline(), list(test_dataset)
        with self.accelerator.split_between_processes(rows) as share:
            return gather_object(run(share, batch_size=self.args.eval_batch_size, **options))

    def pipeline(self) -> Any:
        family = FAMILIES[self.model.config.task]
        return family.pipeline(self.model, self.processing_class, device=self.model.device)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        """The stock optimizer, with a rate for the encoder and a rate for the head."""
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups: dict[tuple[Any, float], list[torch.nn.Parameter]] = {}
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    in_encoder = name.startswith("encoder.")
                    rate = self.args.learning_rate if in_encoder else self.args.head_learning_rate
                    decay = self.args.weight_decay if name in decayed else 0.0
                    groups.setdefault((rate, decay), []).append(parameter)
            build, settings = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(
                self.args, self.model
            )
            self.optimizer = build(
                [{"params": p, "lr": lr, "weight_decay": wd} for (lr, wd), p in groups.items()],
                **settings,
            )
        return self.optimizer

    @contextmanager
    def _fastest_attention(self) -> Iterator[None]:
        """On a CPU in bf16, plain attention trains two to five times as fast as torch's kernels."""
        encoder = self.model.encoder
        usual = encoder.config._attn_implementation
        if self.args.bf16 and self.args.device.type == "cpu":
            encoder.set_attn_implementation("eager")
        try:
            yield
        finally:
            encoder.set_attn_implementation(usual)

    def _score(self, rows: Any, split: str | None, tune: bool) -> dict[str, float]:
        """The scores that are single numbers. Those of a named split are kept for the card."""
        config = self.model.config
        protocol = protocol_for(config.task, rows, self.args.protocol)
        scores = self.task.score(self.predict, list(rows), protocol, tune)
        scores = {name: value for name, value in scores.items() if isinstance(value, float)}
        if split:
            metrics = {name: round(v, 4) for name, v in scores.items() if name != "threshold"}
            config.provenance = config.provenance or {}
            on_card = config.provenance.setdefault("scores", {})
            on_card[split] = {"protocol": protocol.description, "metrics": metrics}
        return scores

    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        examples = train_dataset or self.train_dataset
        return LengthSampler(examples, self._train_batch_size, lambda: int(self.state.epoch or 0))


def _data_facts(rows: Any) -> dict[str, Any]:
    """What the card says of the training rows. Only a benchmark is named."""
    info = getattr(rows, "info", None)
    if info and info.dataset_name in BENCHMARKS:
        return {"rows": len(rows), "data": f"{info.dataset_name}/{info.config_name}"}
    return {"rows": len(rows)}


def _completed(args: TrainingArguments, config: Any, dev: Any) -> Any:
    """A copy of `args` with every setting that the trainer reads."""
    completed: Any = copy.copy(args)
    for field in fields(RelationTrainingArguments):
        if not hasattr(completed, field.name):
            setattr(completed, field.name, field.default)
    if completed.learning_rate is None:
        narrow = config.encoder_config.hidden_size <= WIDEST_NARROW_ENCODER
        completed.learning_rate = NARROW_ENCODER_RATE if narrow else WIDE_ENCODER_RATE
    protocol = protocol_for(config.task, dev, completed.protocol)
    if not dev:
        completed.eval_strategy, completed.load_best_model_at_end = "no", False
        completed.metric_for_best_model = None
    elif completed.metric_for_best_model in ("loss", None):  # no loss is computed on dev
        completed.metric_for_best_model, completed.greater_is_better = protocol.headline, True
    return completed
