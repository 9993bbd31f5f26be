"""The parts that readers build rows from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

from ...processing.rows import Entity, entity_at
from ...processing.words import Span, split_words

Record = Mapping[str, Any]
Rows = Iterator[dict[str, Any]]
Note = Callable[[str], None]


def expect(value: Any, kind: type, what: str) -> Any:
    """The value, if it is of that kind."""
    if not isinstance(value, kind) or isinstance(value, bool):
        name = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}[kind]
        raise TypeError(f"{what} must be {name}, not {value!r:.60}.")
    return value


def label(value: Any) -> str:
    """A label as the string that it is, also where JSON has it as a number."""
    name = str(value) if type(value) is int else expect(value, str, "a label")
    if not name.strip():
        raise ValueError("a label is empty.")
    return name


def named(name: Any) -> Entity:
    """An entity that is yet to be found in its text."""
    if not expect(name, str, "an entity").strip():
        raise ValueError("an entity is empty.")
    return {"text": name, "start": None, "end": None}


def spanned(text: str, start: Any, end: Any, name: str | None = None) -> Entity:
    """The entity at these offsets, which must hold its name, if it has one."""
    if not 0 <= expect(start, int, "a start") < expect(end, int, "an end") <= len(text):
        raise ValueError(f"the span {start} to {end} is not in the text's {len(text)} characters.")
    if name is not None and name != text[start:end]:
        raise ValueError(f"{start} to {end} holds {text[start:end]!r}, not {name!r}.")
    return entity_at(text, start, end)


def triple(head: Entity, relation: Any, tail: Entity) -> dict[str, Any]:
    """A triple of a row."""
    return {"head": head, "relation": label(relation), "tail": tail}


def linked(entities: Mapping[Any, Any], key: Any) -> Any:
    """The entity that a relation points at."""
    if key not in entities:
        raise ValueError(f"a relation points at {key!r}, which is no entity of this text.")
    return entities[key]


def browser_spans(text: str, spans: Sequence[Span], names: Iterable[str | None]) -> list[Entity]:
    """Entities whose offsets count either UTF-16 units, as a browser does, or characters.

    The reading wins that gives the entities' names, and else more ends on word boundaries.
    """
    names = list(names)
    if max(text, default="") > "\uffff":
        units = accumulate((1 + (character > "\uffff") for character in text), initial=0)
        place = {unit: index for index, unit in enumerate(units)}
        boundaries = set(chain.from_iterable(split_words(text)))

        def fit(reading: Sequence[Span]) -> tuple[bool, int, int]:
            return (
                all(0 <= start < end <= len(text) for start, end in reading),
                sum(text[a:b] == name for (a, b), name in zip(reading, names, strict=True)),
                sum(end in boundaries for span in reading for end in span),
            )

        spans = max([(place.get(a, -1), place.get(b, -1)) for a, b in spans], spans, key=fit)
    return [spanned(text, *span, name) for span, name in zip(spans, names, strict=True)]
