"""A `Trainer` that takes rows of text, and scores them as the pipelines read them."""

import copy
from dataclasses import fields
from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import Trainer, TrainerControl, TrainingArguments
from transformers.trainer_utils import TrainOutput

from .arguments import RelationTrainingArguments
from .extraction import Extraction
from .sampling import LengthSampler

TASKS = {"iped": Extraction}

WIDEST_NARROW_ENCODER = 512
NARROW_ENCODER_RATE, WIDE_ENCODER_RATE = 2e-4, 5e-5


class RelationTrainer(Trainer):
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
        has_dev = eval_dataset is not None and len(eval_dataset) > 0
        args = _completed(args or RelationTrainingArguments(), model.config, has_dev)
        processing_class.labels = model.config.labels
        self.task = TASKS[model.config.model_type](model.config, processing_class, args)
        if train_dataset is not None:
            train_dataset = self.task.examples(list(train_dataset))
        model.get_input_embeddings().requires_grad_(not args.freeze_embeddings)
        super().__init__(
            model,
            args,
            data_collator=processing_class.collate,
            train_dataset=train_dataset,
            eval_dataset=eval_dataset if has_dev else None,
            processing_class=processing_class,
            **kwargs,
        )

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        """Train, then leave the model with its best weights and their best threshold."""
        output = super().train(*args, **kwargs)
        # Without the autocast that training wraps around it, the model acts as it will once loaded.
        self.accelerator.unwrap_model(self.model_wrapped, keep_fp32_wrapper=False)
        if self.eval_dataset is not None:
            self.task.score(self.predict, list(self.eval_dataset), tune=True)
        return output

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Score rows against their raw gold. Only training tunes the threshold, and only on dev."""
        rows = self.eval_dataset if eval_dataset is None else eval_dataset
        if rows is None:
            raise ValueError("There are no rows to evaluate: give an eval_dataset.")
        tune = self.is_in_train and eval_dataset is None
        scores = self.task.score(self.predict, list(rows), tune)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def predict(self, test_dataset: Any, **options: Any) -> list[Any]:
        """The pipeline's result for each row, with the work shared between the processes."""
        rows = list(test_dataset)
        run = self.task.pipeline_class(self.model, self.processing_class, device=self.model.device)
        with self.accelerator.split_between_processes(rows) as share:
            return gather_object(run(share, batch_size=self.args.eval_batch_size, **options))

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

    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        return LengthSampler(train_dataset or self.train_dataset, self._train_batch_size)


def _completed(args: TrainingArguments, config: Any, has_dev: bool) -> Any:
    """A copy of `args` with every setting that the trainer reads."""
    completed: Any = copy.copy(args)
    for field in fields(RelationTrainingArguments):
        if not hasattr(completed, field.name):
            setattr(completed, field.name, field.default)
    if completed.learning_rate is None:
        narrow = config.encoder_config.hidden_size <= WIDEST_NARROW_ENCODER
        completed.learning_rate = NARROW_ENCODER_RATE if narrow else WIDE_ENCODER_RATE
    if not has_dev:
        completed.eval_strategy, completed.load_best_model_at_end = "no", False
        completed.metric_for_best_model = None
    elif completed.metric_for_best_model == "loss":  # the stock default, which is not computed
        completed.metric_for_best_model, completed.greater_is_better = "f1", True
    return completed
