"""The benchmarks by name."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset, DatasetDict

from . import nyt_webnlg, pubmed, semeval, tacred
from .features import as_dataset


class Benchmark(NamedTuple):
    """A benchmark's task, its variants, of which the first is the default, and its loader."""

    task: str
    variants: tuple[str, ...]
    load: Callable[..., dict[str, list[Any]]]


BENCHMARKS = {
    "nyt": Benchmark("triple-extraction", ("exact", "last_word"), partial(nyt_webnlg.load, "nyt")),
    "webnlg": Benchmark(
        "triple-extraction", ("exact", "last_word"), partial(nyt_webnlg.load, "webnlg")
    ),
    "semeval": Benchmark("relation-classification", ("original",), semeval.load),
    "tacred": Benchmark(
        "relation-classification", ("original", "revisited", "retacred"), tacred.load
    ),
    "pubmed": Benchmark("relation-classification", ("ternary", "binary"), pubmed.load),
}


def load_benchmark(
    name: str,
    variant: str | None = None,
    data_dir: str | PathLike[str] | None = None,
    fold: int | None = None,
) -> DatasetDict:
    """Load a benchmark's `train`, `validation` and `test` rows.

    Args:
        name: One of `BENCHMARKS`.
        variant: One of its variants. By default the first.
        data_dir: A folder with the publisher's files, which gives the splits that it has. Without
            it, the files are downloaded once from a pinned commit and checked.
        fold: For PubMed, which of the five is `test`. By default 0.
    """
    if name not in BENCHMARKS:
        raise ValueError(f"Unknown benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    _, variants, load = BENCHMARKS[name]
    variant = variant or variants[0]
    if variant not in variants:
        raise ValueError(f"{name} has no variant {variant!r}. Choose from {', '.join(variants)}.")
    if fold is not None:
        if name != "pubmed":
            raise ValueError(f"{name} has no folds.")
        load = partial(load, fold=fold)
    loaded = load(variant, None if data_dir is None else Path(data_dir).expanduser())
    return DatasetDict({split: as_benchmark(rows, name, variant) for split, rows in loaded.items()})


def as_benchmark(rows: Sequence[Any], name: str, variant: str) -> Dataset:
    """The rows under a benchmark's name, by which the trainer picks its protocol."""
    dataset = as_dataset(rows)
    dataset.info.dataset_name, dataset.info.config_name = name, variant
    return dataset
