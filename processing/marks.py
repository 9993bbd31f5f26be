"""How users point at entities: by tags in the text, or by offsets."""

import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from .words import Span

_TAG = re.compile(r"<(/?)e(\d{1,2})>", re.IGNORECASE)


def locate_entities(row: Mapping[str, Any]) -> tuple[str, list[Span]]:
    """The row's text with any tags blanked, and its entities' spans."""
    if row.get("entities") is None:
        return read_tags(row["text"], keep_offsets=True)
    return row["text"], read_spans(row["text"], row["entities"], "Entity")


def read_tags(text: str, keep_offsets: bool = False) -> tuple[str, list[Span]]:
    """The text without its `<e1>` tags, and the entities' spans, in the order of their numbers.

    With `keep_offsets`, spaces stand where the tags stood.
    """
    places: dict[tuple[int, bool], int] = {}
    removed = 0
    for tag in _TAG.finditer(text):
        number, closes = int(tag[2]), bool(tag[1])
        if (number, closes) in places:
            raise ValueError(f"The tag {tag[0]} occurs twice.")
        if closes and (number, False) not in places:
            raise ValueError(f"The tag {tag[0]} closes an entity that was not opened.")
        if keep_offsets:
            places[number, closes] = tag.start() if closes else tag.end()
        else:
            removed += len(tag[0])
            places[number, closes] = tag.end() - removed

    spans: list[Span] = []
    for number in sorted({number for number, _ in places}):
        if (number, True) not in places:
            raise ValueError(f"The tag <e{number}> is never closed.")
        if number != len(spans) + 1:
            raise ValueError(f"The text has <e{number}> where <e{len(spans) + 1}> is due.")
        spans.append((places[number, False], places[number, True]))
    return _TAG.sub(lambda tag: " " * len(tag[0]) * keep_offsets, text), spans


def read_spans(text: str, records: Sequence[Any], what: str) -> list[Span]:
    """Spans from `{"start", "end"}` or from pairs, checked against the text."""
    spans = []
    for number, record in enumerate(records, start=1):
        is_dict = isinstance(record, Mapping)
        ends: Any = [record.get("start"), record.get("end")] if is_dict else record
        if not (isinstance(ends, Sequence) and len(ends) == 2 and all(map(_is_whole, ends))):
            raise TypeError(f"{what} {number} needs a whole 'start' and 'end', not {record!r:.60}.")
        start, end = map(int, ends)
        if not 0 <= start <= end <= len(text):
            raise ValueError(
                f"{what} {number}, {start} to {end}, is not in the text's {len(text)} characters."
            )
        if is_dict and record.get("text") not in (None, text[start:end]):
            raise ValueError(
                f"{what} {number} is {record['text']!r}, but {start} to {end} holds "
                f"{text[start:end]!r}."
            )
        spans.append((start, end))
    return spans


def _is_whole(value: Any) -> bool:
    return type(value) is int or isinstance(value, Integral)  # the first is much the faster
