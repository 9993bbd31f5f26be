"""The shapes of the rows that users give and get."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict


class Entity(TypedDict):
    """Offsets count characters, end exclusive. They are `None` if the text lacks the entity."""

    text: str
    start: int | None
    end: int | None


class Triple(TypedDict):
    """A fact. A predicted one has a score."""

    head: Entity
    relation: str
    tail: Entity
    score: NotRequired[float]


class ExtractionRow(TypedDict):
    """A text with its facts.

    If it has `complete_for`, it lists every fact of those relations alone, and others are unknown.
    """

    text: str
    triples: list[Triple]
    complete_for: NotRequired[list[str] | None]


class ClassificationRow(TypedDict):
    """A text with entities and their relation.

    A tree is `words` and `heads`: each word's head, counted from 1, with 0 for a root.
    """

    text: str
    entities: list[Entity]
    label: str
    words: NotRequired[list[dict[str, int]] | None]
    heads: NotRequired[list[int] | None]


def entity_at(text: str, start: int, end: int) -> Entity:
    """The entity at these offsets, in the text's own characters."""
    return {"text": text[start:end], "start": start, "end": end}


def source_of(row: Mapping[str, Any], number: int) -> str:
    """Where a row comes from, for a message: its `source`, or else its number."""
    return str(row.get("source") or f"Row {number}")
