"""Train, dev and test splits."""

import random
from collections.abc import Mapping
from pathlib import Path

from datasets import Dataset, DatasetDict

DEV_SHARE = 0.1
MAX_DEV_TEXTS = 2000


def present_files(folder: Path, files: Mapping[str, str]) -> dict[str, Path]:
    """The file of each split that the folder has."""
    paths = {split: folder / name for split, name in files.items() if (folder / name).is_file()}
    if not paths:
        raise FileNotFoundError(f"{folder} holds none of {', '.join(files.values())}.")
    return paths


def cut_dev(rows: Dataset) -> DatasetDict:
    """Set a fixed tenth of the texts aside as `validation`. The two splits share no text."""
    texts = rows["text"][:]
    distinct = list(dict.fromkeys(texts))
    count = min(int(len(distinct) * DEV_SHARE), MAX_DEV_TEXTS)
    dev = set(random.Random(0).sample(distinct, count))
    return DatasetDict(
        train=rows.select([index for index, text in enumerate(texts) if text not in dev]),
        validation=rows.select([index for index, text in enumerate(texts) if text in dev]),
    )
