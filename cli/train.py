"""`triplekit train`."""

import json
import math
import shutil
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from transformers import set_seed
from transformers.trainer_utils import get_last_checkpoint

from triplekit import (
    IPEDForTripleExtraction,
    IPEDProcessor,
    RelationTrainer,
    RelationTrainingArguments,
    load_annotations,
)
from triplekit.dataset_scripts.splits import cut_dev

from .loading import is_benchmark, load_splits, match_of, read_config

DEFAULT_EPOCHS = 10
MIN_DEFAULT_STEPS = 300
MIN_STEPS_BETWEEN_EVALUATIONS = 50


def run(args: Namespace) -> None:
    """Train, save the best model in `--output`, and print its dev scores."""
    checkpoints = args.output / "checkpoints"
    last_checkpoint = _check_output(args.output, checkpoints, args.resume)
    train, dev = _load_rows(args)
    labels = sorted({triple["relation"] for triples in train["triples"] for triple in triples})
    if not labels:
        raise ValueError(f"The training rows of {args.data} hold no triple.")

    read_config(args.encoder)
    set_seed(args.seed)
    model = IPEDForTripleExtraction.from_encoder(
        args.encoder, labels, args.preset, **dict(args.set)
    )
    trainer = RelationTrainer(
        model,
        _training_arguments(args, checkpoints, len(train)),
        processing_class=IPEDProcessor.from_encoder(args.encoder),
        train_dataset=train,
        eval_dataset=dev,
    )
    with redirect_stdout(sys.stderr):  # progress is no result
        trainer.train(resume_from_checkpoint=last_checkpoint)
        trainer.save_model(str(args.output))
        scores = trainer.evaluate(metric_key_prefix="dev") if dev else {}
    if trainer.is_world_process_zero():
        shutil.rmtree(checkpoints)
        print(json.dumps({"model": str(args.output), "match": match_of(args), **scores}))


def _check_output(output: Path, checkpoints: Path, resume: bool) -> str | None:
    """Refuse to overwrite anything. Return the checkpoint to go on from, if there is one."""
    last = get_last_checkpoint(checkpoints) if checkpoints.is_dir() else None
    if resume and last is None:
        raise ValueError(f"{output} holds no checkpoint to resume from.")
    if last and not resume:
        raise ValueError(f"{output} holds an unfinished run. Add --resume, or name another folder.")
    if not resume and output.exists() and (output.is_file() or _holds_files(output)):
        raise ValueError(f"{output} is not empty. Name another folder.")
    return last


def _holds_files(folder: Path) -> bool:
    return any(path.is_file() for path in folder.rglob("*"))


def _load_rows(args: Namespace) -> tuple[Any, Any]:
    if is_benchmark(args):
        splits = load_splits(args, "train")
    else:
        splits = {"train": load_annotations(args.data, encoding=args.encoding)}
    if args.dev:
        splits["validation"] = load_annotations(args.dev, encoding=args.encoding)
    elif "validation" not in splits:
        splits = cut_dev(splits["train"])
    return splits["train"], splits["validation"]


def _training_arguments(args: Namespace, folder: Path, num_rows: int) -> RelationTrainingArguments:
    steps_per_epoch = math.ceil(num_rows / args.batch_size)
    settings = {
        name: getattr(args, name)
        for name in ("learning_rate", "head_learning_rate", "swap_names", "seed")
        if getattr(args, name) is not None
    }
    if steps_per_epoch < MIN_STEPS_BETWEEN_EVALUATIONS:  # saving would take longer than an epoch
        for kind in ("save", "logging"):
            settings |= {
                f"{kind}_strategy": "steps",
                f"{kind}_steps": MIN_STEPS_BETWEEN_EVALUATIONS,
            }
    return RelationTrainingArguments(
        str(folder),
        num_train_epochs=args.epochs or max(DEFAULT_EPOCHS, MIN_DEFAULT_STEPS // steps_per_epoch),
        per_device_train_batch_size=args.batch_size,
        match=match_of(args),
        **settings,
    )
