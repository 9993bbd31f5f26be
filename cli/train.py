"""`triplekit train`."""

import json
import math
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from typing import Any

from huggingface_hub import HfApi
from transformers import set_seed

from triplekit.registration import FAMILIES
from triplekit.training.arguments import RelationTrainingArguments
from triplekit.training.inspection import count_labels, summary
from triplekit.training.label_metrics import both_directions
from triplekit.training.protocols import protocol_for
from triplekit.training.trainer import RelationTrainer

from . import runs
from .data import Data, is_benchmark, load_data, split_of, train_and_dev
from .models import processes, read_config, task_of

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

USUAL_ROWS, USUAL_EPOCHS, FEWEST_EPOCHS, FEWEST_STEPS = 5000, 10, 2, 150
STEPS_BETWEEN_CHECKPOINTS = 50, 2000
LONG_SENTENCE = 200  # characters
FEW_ROWS, REFIT_STEPS = 300, 100  # so few rows cannot spare their dev set
TUNED = "threshold", "score_scale", "score_shift"  # on dev
PASSED_ON = (
    "gradient_accumulation_steps",
    "head_learning_rate",
    "learning_rate",
    "perturbation",
    "seed",
    "swap_names",
)


def run(args: Namespace) -> None:
    """Train, save the best model in `--output`, and print its dev scores."""
    runs.check_output(args)
    data = load_data(args, args.model and task_of(args.model))
    given = split_of(args, data, args.split or "train")
    train, dev = train_and_dev(args, data, given)
    size = _count_sentences(train)
    refits = len(train) < len(given) and size < FEW_ROWS
    set_seed(args.seed)
    model, processor = _starting_point(args, data, given if refits else train)
    if args.push_to_hub:  # a missing token shows now, and not when the work is done
        HfApi().create_repo(args.push_to_hub, private=not args.public, exist_ok=True)
    if processes().is_main_process:
        counts = summary({"train": train, "validation": dev})
        print(f"Layout: {data.layout}.", *data.notes, *counts, sep="\n", file=sys.stderr)

    def fit(rows: Any, dev: Any, **schedule: Any) -> RelationTrainer:
        settings = _training_arguments(args, **schedule)
        trainer = RelationTrainer(
            model, settings, processing_class=processor, train_dataset=rows, eval_dataset=dev
        )
        if rows is train:
            runs.begin(args, train, dev)
        with redirect_stdout(sys.stderr):  # progress is no result
            trainer.train(resume_from_checkpoint=True)
        return trainer

    trainer = fit(train, dev, **_schedule(args, size))
    scored = model.config.provenance.get("scores", {}).get("validation", {"metrics": {}})
    if refits:
        tuned = {name: value for name, value in vars(model.config).items() if name in TUNED}
        folder = str(runs.checkpoints_of(args) / "refit")
        trainer = fit(given, None, output_dir=folder, max_steps=REFIT_STEPS, save_strategy="no")
        model.config.update(tuned)
        model.config.provenance["scores"] = {"validation, before it was trained on": scored}
    if not dev:  # training has reset them, and had nothing to tune them on
        model.config.update({name: value for name, value in args.set if name in TUNED})
    model.config.provenance["command"] = runs.command_line(args)
    trainer.save_model(str(args.output))

    if trainer.is_world_process_zero():
        runs.finish(args)
        result = {"model": str(args.output), "protocol": protocol_for(data.task, given).description}
        print(json.dumps(result | {f"dev_{name}": v for name, v in scored["metrics"].items()}))
        if args.push_to_hub:
            trainer.push_to_hub(args.push_to_hub)


def _starting_point(args: Namespace, data: Data, rows: Any) -> tuple[Any, Any]:
    """The model and the processor, for the labels of `rows`."""
    family, labels, settings = FAMILIES[data.task], sorted(count_labels(rows)), dict(args.set)
    family.model.config_class.checked(settings)
    if not labels:
        raise ValueError(f"The training rows of {args.data} hold no triple.")
    options = {}
    if data.task == "relation-classification":
        labels = both_directions(labels)
        settings.setdefault("num_entities", len(rows[0]["entities"]))
        options = {"parser": args.parser, "split_sentences": False}
    elif args.parser:
        raise ValueError(f"--parser is not for {data.task}.")
    if args.model and args.preset:
        raise ValueError("--preset goes with an encoder, and not with --model.")

    if not args.model and (args.encoder or args.preset or is_benchmark(args)):
        encoder = args.encoder or DEFAULT_ENCODER
        if hasattr(read_config(encoder), "encoder_config"):
            raise ValueError(f"{encoder} is a whole model. Name it with --model.")
        model = family.model.from_encoder(encoder, labels, args.preset or "default", **settings)
        return model, family.processor.from_encoder(encoder, **options)
    source = args.model or family.starter
    model = family.model.from_pretrained(source).adapted(labels, **settings)
    return model, family.processor.from_pretrained(source, **options)


def _count_sentences(rows: Any) -> int:
    """About how many examples the rows give. One row to extract from may be a whole document."""
    return sum(max(len(row["text"]) // LONG_SENTENCE, 1) if "triples" in row else 1 for row in rows)


def _schedule(args: Namespace, num_rows: int) -> dict[str, Any]:
    """More rows get fewer epochs. Dev is scored once an epoch, within bounds."""
    batch = args.batch_size * (args.gradient_accumulation_steps or 1) * processes().num_processes
    steps_per_epoch = math.ceil(num_rows / batch)
    epochs = min(max(USUAL_EPOCHS * (USUAL_ROWS / num_rows) ** 0.5, FEWEST_EPOCHS), USUAL_EPOCHS)
    epochs = args.epochs or math.ceil(max(epochs, FEWEST_STEPS / steps_per_epoch))
    fewest, most = STEPS_BETWEEN_CHECKPOINTS
    steps = min(max(steps_per_epoch, fewest), most)
    return {
        "output_dir": str(runs.checkpoints_of(args)),
        "num_train_epochs": epochs,
        "save_strategy": "steps",
        "save_steps": steps,
        "logging_strategy": "steps",
        "logging_steps": steps,
    }


def _training_arguments(args: Namespace, **schedule: Any) -> RelationTrainingArguments:
    given = {name: value for name in PASSED_ON if (value := vars(args)[name]) is not None}
    if args.precision:
        given |= {"bf16": args.precision == "bf16", "fp16": args.precision == "fp16"}
    return RelationTrainingArguments(
        per_device_train_batch_size=args.batch_size,
        activation_checkpointing=args.gradient_checkpointing,
        **given,
        **schedule,
    )
