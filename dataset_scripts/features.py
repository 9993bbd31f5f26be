"""The columns of the datasets."""

from collections.abc import Mapping, Sequence
from typing import Any

from datasets import Dataset, Features, List, Value

_SPAN = {"start": Value("int64"), "end": Value("int64")}
_ENTITY = {"text": Value("string"), **_SPAN}

COLUMNS = {
    "text": Value("string"),
    "triples": List({"head": _ENTITY, "relation": Value("string"), "tail": _ENTITY}),
    "complete_for": List(Value("string")),
    "entities": List(_ENTITY),
    "label": Value("string"),
    "words": List(_SPAN),
    "heads": List(Value("int64")),
    "single_sentence": Value("bool"),
}


def as_dataset(rows: Sequence[Mapping[str, Any]]) -> Dataset:
    """The rows, with those of `COLUMNS` that any of them has."""
    present = set().union(*rows) | {"text"}
    features = Features({name: kind for name, kind in COLUMNS.items() if name in present})
    return Dataset.from_dict({n: [row.get(n) for row in rows] for n in features}, features)
