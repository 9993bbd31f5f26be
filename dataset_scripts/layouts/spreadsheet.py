"""CSV and TSV with one triple a row, DeepKE's among them."""

import io
from collections.abc import Iterator
from typing import Any

from ...processing.rows import Entity
from ..files import record_at
from ..tables import read_table
from .native import tagged_row
from .parts import Note, Record, Rows, named, spanned, triple

NAMES = {
    "text": ["text", "sentence", "context", "passage"],
    "relation": ["relation", "predicate", "label", "rel", "relationship", "relationtype"],
    "head": ["head", "subject", "subj", "entity1", "e1"],
    "tail": ["tail", "object", "obj", "entity2", "e2"],
}
OFFSETS = {"start": ["start", "offset"], "end": ["end"]}
COLUMNS = {name: column for column, names in NAMES.items() for name in names} | {
    name + suffix: f"{side}_{end}"
    for side in ("head", "tail")
    for name in NAMES[side]
    for end, suffixes in OFFSETS.items()
    for suffix in suffixes
}
WANTED = "the columns text, head, relation and tail"


def records(path: Any, content: str, encoding: str) -> Iterator[tuple[int, Record]]:
    """Each row's cells, under the columns' usual names."""

    def is_header(keys: list[str]) -> bool:
        return {"text", "relation"} <= {COLUMNS.get(key) for key in keys}

    for line, cells in read_table(io.StringIO(content, newline=""), path, is_header, WANTED):
        record: dict[str, str] = {}
        with record_at(path, line):
            for key, cell in cells:
                if (column := COLUMNS.get(key)) and record.setdefault(column, cell) != cell:
                    raise ValueError(f"two columns could be the {column}. Rename {key!r}.")
        yield line, record


def read(record: Record, note: Note) -> Rows:
    text, relation = record["text"], record["relation"].strip()
    if "<e1>" in text.lower():
        yield tagged_row(text, relation)
        return
    if "head" not in record or "tail" not in record:
        raise ValueError(f"the table needs {WANTED}, or <e1> and <e2> tags in its texts.")
    empty = [name for name in ("text", "head", "relation", "tail") if not record[name].strip()]
    if empty == ["head", "relation", "tail"]:
        yield {"text": text, "triples": []}
    elif empty:
        raise ValueError(f"the {empty[0]} is empty.")
    else:
        head, tail = (_entity(record, side) for side in ("head", "tail"))
        yield {"text": text, "triples": [triple(head, relation, tail)]}


def _entity(record: Record, side: str) -> Entity:
    name = record[side].strip()
    start, end = (_offset(record.get(f"{side}_{each}", "")) for each in ("start", "end"))
    if start is None:
        return named(name)
    return spanned(record["text"], start, start + len(name) if end is None else end, name)


def _offset(cell: str) -> int | None:
    digits = cell.strip().removesuffix(".0")  # as a column with gaps leaves a data frame
    if digits and not digits.isdecimal():
        raise ValueError(f"the offset {cell!r} is no whole number.")
    return int(digits) if digits else None
