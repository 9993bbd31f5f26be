"""TACRED (Zhang et al., 2017) from the user's own files, with TACREV's or Re-TACRED's labels."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .download import Source, cache_folder
from .files import read_json, read_records
from .splits import SPLIT_FILES, present_files
from .tokens import Tokens

WHERE_TO_GET = (
    "TACRED is not free to download. Get LDC2018T24 at https://catalog.ldc.upenn.edu/LDC2018T24, "
    "and give the folder that holds its train.json, dev.json and test.json as data_dir."
)

# Each variant's folder inside data_dir, where its files are looked for before they are downloaded.
RELABELLINGS = {
    "revisited": (
        "tacrev",
        Source(
            "DFKI-NLP/tacrev",
            "2252b8e4b1bce71499ebca2322a894af2b7b3f9e",
            "patch",
            {
                "dev_patch.json": "e9223b68929b0f739b65f17fd5d7aadc3659cecd",
                "test_patch.json": "a5d692c6b179b17b41450d1fa658be2379f80edf",
            },
        ),
    ),
    "retacred": (
        "retacred",
        Source(
            "gstoica27/Re-TACRED",
            "3e8a1269c0fc59caf64499b3c886b3e1e688aaf9",
            "Re-TACRED",
            {
                "train_id2label.json": "1d98f3be1ac30003f738fe6ab99d23ea1441bfae",
                "dev_id2label.json": "44beeeec6837fd8783ebc3310eed3d5c864272d0",
                "test_id2label.json": "fb02e054f79e0757ca63867fadccfb93bca00e15",
            },
        ),
    ),
}


def load(variant: str, data_dir: Path | None) -> dict[str, list[Any]]:
    """TACREV changes the labels that it lists. Re-TACRED also drops the rows that it does not."""
    if data_dir is None:
        raise FileNotFoundError(WHERE_TO_GET)
    splits = {}
    for split, path in present_files(data_dir, SPLIT_FILES, WHERE_TO_GET).items():
        rows = read_records(path, lambda record: read_row(record) | {"id": record["id"]})
        if variant == "revisited" and split != "train":
            patch = read_json(_labels_folder(variant, data_dir) / f"{path.stem}_patch.json")
            labels = {record["id"]: record["relation"] for record in patch}
            rows = [row | {"label": labels.get(row["id"], row["label"])} for row in rows]
        elif variant == "retacred":
            labels = read_json(_labels_folder(variant, data_dir) / f"{path.stem}_id2label.json")
            rows = [row | {"label": labels[row["id"]]} for row in rows if row["id"] in labels]
        splits[split] = rows
    return splits


def read_row(record: Mapping[str, Any]) -> dict[str, Any]:
    """A classification row, whose entities are the subject and the object."""
    tokens = Tokens(record["token"])
    entities = [
        tokens.entity(record[f"{role}_start"], record[f"{role}_end"] + 1)
        for role in ("subj", "obj")
    ]
    heads = record.get("stanford_head")
    tree = tokens.tree(heads) if heads else {}
    return {"text": tokens.text, "entities": entities, "label": record["relation"], **tree}


def _labels_folder(variant: str, data_dir: Path) -> Path:
    name, source = RELABELLINGS[variant]
    beside = data_dir / name
    return beside if beside.is_dir() else source.fetch(cache_folder("tacred", variant))
