"""PubMed n-ary (Peng et al., 2017), in the five folds that AGGCN publishes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .download import Source, cache_folder
from .files import read_records
from .splits import cut_dev, present_files
from .tokens import Tokens

FOLD_FILES = {str(fold): f"{fold}/test.json" for fold in range(5)}


def _source(folder: str, *checksums: str) -> Source:
    files = dict(zip(FOLD_FILES.values(), checksums, strict=True))
    return Source("Cartus/AGGCN", "395c63ca0cb4952c711fbf9cf5e05376df2c3743", folder, files)


SOURCES = {
    "ternary": _source(
        "PubMed/Tenary/dataset/ter_mul",
        "0883e8b516f21467954b0236934818d4b1a6ef8c",
        "3c2313e4dc5ff4ff595e6523f619bbf1cce15157",
        "7fd0a2bb112adb1ce9bd819d0e5e93ac07c8bfdc",
        "844ff3b45fa771f4d354a136adc42b3885e09372",
        "f2205db5b4ca816e72a0cd8d223982b0524388db",
    ),
    "binary": _source(
        "PubMed/Binary/dataset/bin_mul",
        "b1c0c644d92eb8793aa694b5a22bca21e5c57dd3",
        "8041711a256de0bf8169b9257db571188bc8990c",
        "72808db36d415a013831d412e1d3a6f4f072198e",
        "ca3c4c1cc1068daab05e42a4bb811834ccf843fb",
        "a9edb74ddc5996ac782a18af4a8303cf1eb386a4",
    ),
}


def load(variant: str, data_dir: Path | None, fold: int = 0) -> dict[str, list[Any]]:
    """One fold is `test`. The other four are `train`, of which `validation` is cut."""
    if str(fold) not in FOLD_FILES:
        raise ValueError(f"fold must be 0, 1, 2, 3 or 4, not {fold!r}.")
    folder = data_dir or SOURCES[variant].fetch(cache_folder("pubmed", variant))
    roles = ("first", "second", "third")[: 3 if variant == "ternary" else 2]
    folds = {
        name: read_records(path, lambda record: _row(record, roles))
        for name, path in present_files(folder, FOLD_FILES).items()
    }
    test, splits = folds.pop(str(fold), None), {}
    if len(folds) == len(FOLD_FILES) - 1:  # fewer would not be the benchmark's training set
        splits.update(cut_dev([row for rows in folds.values() for row in rows]))
    if test:
        splits["test"] = test
    return splits


def _row(record: Mapping[str, Any], roles: tuple[str, ...]) -> dict[str, Any]:
    if ("third_start" in record) != ("third" in roles):
        raise ValueError(f"it does not have {len(roles)} entities: name the other variant.")
    tokens = Tokens(record["token"])
    return {
        "text": tokens.text,
        "entities": [tokens.entity(record[f"{r}_start"], record[f"{r}_end"] + 1) for r in roles],
        "label": record["relation"],
        **tokens.tree(record["stanford_head"]),
        "single_sentence": "next" not in record["stanford_deprel"],  # "next" joins two sentences
    }
