"""Users' own labelled rows."""

from os import PathLike
from pathlib import Path
from typing import Any

from datasets import Dataset

from ..processing.rows import Entity, ExtractionRow, Triple
from .features import EXTRACTION
from .files import DEFAULT_ENCODING, read_json_lines, record_at
from .placement import place_triples


def load_annotations(path: str | PathLike[str], encoding: str = DEFAULT_ENCODING) -> Dataset:
    """Read a JSON Lines file of extraction rows. A malformed row is an error with its line."""
    path = Path(path).expanduser()
    rows: list[Any] = []
    for line, record in read_json_lines(path, encoding):
        with record_at(path, f"line {line}"):
            rows.append(_extraction_row(_expect(record, dict, "a row")))
    if not rows:
        raise ValueError(f"{path} holds no rows.")
    return Dataset.from_list(rows, features=EXTRACTION)


def _extraction_row(record: dict[str, Any]) -> ExtractionRow:
    text = _expect(record["text"], str, "'text'")
    triples: list[Triple] = [
        {
            "head": _entity(text, _expect(triple, dict, "a triple")["head"]),
            "relation": _expect(triple["relation"], str, "'relation'"),
            "tail": _entity(text, triple["tail"]),
        }
        for triple in _expect(record["triples"], list, "'triples'")
    ]
    unplaced = [t for t in triples if t["head"]["start"] is None or t["tail"]["start"] is None]
    names = [(t["head"]["text"], t["relation"], t["tail"]["text"]) for t in unplaced]
    for triple, placed in zip(unplaced, place_triples(text, names), strict=True):
        for side in ("head", "tail"):
            if triple[side]["start"] is None:
                triple[side] = placed[side]
    return {"text": text, "triples": triples}


def _entity(text: str, record: Any) -> Entity:
    """An entity given by its text, its offsets, or both."""
    if isinstance(record, str):
        record = {"text": record}
    start, end = _expect(record, dict, "an entity").get("start"), record.get("end")
    if start is None and end is None:
        return {"text": _expect(record["text"], str, "'text'"), "start": None, "end": None}
    if not 0 <= _expect(start, int, "'start'") < _expect(end, int, "'end'") <= len(text):
        raise ValueError(f"the span {start} to {end} is not in the text's {len(text)} characters.")
    if record.get("text", text[start:end]) != text[start:end]:
        raise ValueError(f"{start} to {end} holds {text[start:end]!r}, not {record['text']!r}.")
    return {"text": text[start:end], "start": start, "end": end}


def _expect(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        name = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}[kind]
        raise TypeError(f"{what} must be {name}, not {value!r:.60}.")
    return value
