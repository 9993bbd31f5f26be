"""The benchmarks by name."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from datasets import DatasetDict

from . import nyt_webnlg


class Benchmark(NamedTuple):
    """A benchmark's variants, of which the first is the default, and its loader."""

    variants: tuple[str, ...]
    load: Callable[..., DatasetDict]


BENCHMARKS = {
    "nyt": Benchmark(("exact", "last_word"), partial(nyt_webnlg.load, "nyt")),
    "webnlg": Benchmark(("exact", "last_word"), partial(nyt_webnlg.load, "webnlg")),
}


def load_benchmark(
    name: str, variant: str | None = None, data_dir: str | PathLike[str] | None = None
) -> DatasetDict:
    """Load a benchmark's `train`, `validation` and `test` rows.

    Args:
        name: One of `BENCHMARKS`.
        variant: One of its variants. By default the first.
        data_dir: A folder with the publisher's files, which gives the splits that it has. Without
            it, the files are downloaded once from a pinned commit and checked.
    """
    if name not in BENCHMARKS:
        raise ValueError(f"Unknown benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    variants, load = BENCHMARKS[name]
    if variant is not None and variant not in variants:
        raise ValueError(f"{name} has no variant {variant!r}. Choose from {', '.join(variants)}.")
    return load(variant or variants[0], None if data_dir is None else Path(data_dir).expanduser())
