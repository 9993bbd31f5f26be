"""The shapes of the rows that users give and get."""

from typing import NotRequired, TypedDict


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
    """A text with its facts."""

    text: str
    triples: list[Triple]


def entity_at(text: str, start: int, end: int) -> Entity:
    """The entity at these offsets, in the text's own characters."""
    return {"text": text[start:end], "start": start, "end": end}
