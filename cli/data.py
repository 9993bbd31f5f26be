"""From the command's arguments to labelled rows."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset, concatenate_datasets

from triplekit.dataset_scripts.annotations import read_annotations
from triplekit.dataset_scripts.benchmarks import BENCHMARKS, as_benchmark, load_benchmark
from triplekit.dataset_scripts.splits import cut_dev


class Data(NamedTuple):
    """Rows by split, and what their reader has to say. A user's file is the split `train`."""

    task: str
    splits: dict[str, Any]
    layout: str
    notes: list[str]


def is_benchmark(args: Namespace) -> bool:
    """Whether DATA names a benchmark. `./nyt` names a file."""
    return args.data in BENCHMARKS


def load_data(args: Namespace, task: str | None = None) -> Data:
    """The rows of DATA, and those of `--dev` as `validation`."""
    task = args.task or task
    if is_benchmark(args):
        splits = dict(load_benchmark(args.data, args.variant, args.data_dir, args.fold))
        own = BENCHMARKS[args.data].task
        if task not in (None, own):
            raise ValueError(f"{args.data} is a benchmark for {own}, not for {task}.")
        data = Data(own, splits, args.data, [])
    elif not Path(args.data).expanduser().exists():
        raise ValueError(f"{args.data} is neither a file nor one of {', '.join(BENCHMARKS)}.")
    elif args.variant or args.data_dir or args.fold is not None or vars(args).get("split"):
        raise ValueError("--variant, --fold, --split and --data-dir go with a benchmark's name.")
    else:
        read = read_annotations(args.data, task, args.format, args.encoding)
        layouts = ", ".join(sorted(read.layouts))
        data = Data(str(read.task), {"train": read.rows}, layouts, read.report())
    if vars(args).get("dev"):
        if vars(args).get("split") == "validation":
            raise ValueError("--split validation cuts its own dev rows, and takes no --dev.")
        read = read_annotations(args.dev, data.task, args.format, args.encoding)
        data.splits["validation"] = read.rows
        data.notes.extend(read.report())
    return data


def split_of(args: Namespace, data: Data, split: str) -> Any:
    """The rows of a split that must be there."""
    if split not in data.splits:
        raise ValueError(f"{args.data_dir} has no {split} split, only {', '.join(data.splits)}.")
    return data.splits[split]


def train_and_dev(args: Namespace, data: Data, rows: Any) -> tuple[Any, Any]:
    """The rows to learn from, and those to choose on, which are cut from `rows` if need be."""
    dev = None if args.split == "validation" else data.splits.get("validation")
    if args.no_dev:
        return rows if dev is None else concatenate_datasets([rows, dev]), []
    train, dev = cut_dev(rows).values() if dev is None else (rows, dev)
    if is_benchmark(args):  # its protocol also holds for rows that are cut from it or brought
        train, dev = (
            part if isinstance(part, Dataset) else as_benchmark(part, args.data, rows.config_name)
            for part in (train, dev)
        )
    return train, dev
