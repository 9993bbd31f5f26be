"""Train, dev and test splits."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

SPLIT_FILES = {"train": "train.json", "validation": "dev.json", "test": "test.json"}
DEV_SHARE = 0.1
FEWEST_TEXTS, MAX_DEV_TEXTS = 5, 2000


def present_files(folder: Path, files: Mapping[str, str], advice: str = "") -> dict[str, Path]:
    """The file of each split that the folder has."""
    paths = {split: folder / name for split, name in files.items() if (folder / name).is_file()}
    if not paths:
        raise FileNotFoundError(f"{folder} holds none of {', '.join(files.values())}. {advice}")
    return paths


def cut_dev(rows: Sequence[Any]) -> dict[str, list[Any]]:
    """Set a fixed tenth of the texts aside as `validation`. The two splits share no text."""
    keys = [text_key(row["text"]) for row in rows]
    distinct = list(dict.fromkeys(keys))
    count = min(int(len(distinct) * DEV_SHARE) or len(distinct) // FEWEST_TEXTS, MAX_DEV_TEXTS)
    dev = set(random.Random(0).sample(distinct, count))
    splits: dict[str, list[Any]] = {"train": [], "validation": []}
    for key, row in zip(keys, rows, strict=True):
        splits["validation" if key in dev else "train"].append(row)
    return splits


def text_key(text: str) -> str:
    """What two copies of a text have in common, whatever their case and spacing."""
    return "".join(text.casefold().split())
