"""brat's standoff files: a `.txt`, and an `.ann` that points into it."""

from collections.abc import Iterator
from typing import Any

from ...processing.rows import Entity
from ..files import read_text, record_at
from .parts import Note, Record, Rows, browser_spans, linked, spanned, triple

READING_ORDER = {"T": 0, "E": 1, "R": 2}  # a line may point at a later one of an earlier kind


def records(path: Any, content: str, encoding: str) -> Iterator[tuple[int, Record]]:
    """The one record of an `.ann` file."""
    text = read_text(path.parent / f"{path.stem}.txt", encoding)
    lines = [
        (n, line.rstrip("\r")) for n, line in enumerate(content.split("\n"), 1) if line.strip()
    ]
    entities: dict[str, Entity | None] = {}
    relations, others = [], 0
    for number, line in sorted(lines, key=lambda entry: READING_ORDER.get(entry[1][0], 3)):
        with record_at(path, number):
            key, body, *rest = line.split("\t", 2)
            if key[0] == "T":
                entities[key] = _entity(text, body, "".join(rest))
            elif key[0] == "E":  # an event stands for its trigger
                entities[key] = linked(entities, body.split()[0].rpartition(":")[2])
                others += 1
            elif key[0] == "R":
                name, *roles = body.split()
                roles = sorted(roles) if all(role.startswith("Arg") for role in roles) else roles
                head, tail = (linked(entities, role.rpartition(":")[2]) for role in roles)
                relations.append((head, name, tail))
            elif key[0] in "AMN#*":
                others += key[0] != "#"
            else:
                raise ValueError(f"{key!r} is no id of brat's.")
    yield 1, {"text": text, "relations": relations, "others": others, "empty": not lines}


def read(record: Record, note: Note) -> Rows:
    for _ in range(record["others"]):
        note("events, attributes, normalisations and equivalences are not read")
    if record["empty"]:
        note("records with no annotation are read as stating no fact")
    triples = []
    for head, name, tail in record["relations"]:
        if head and tail:
            triples.append(triple(head, name, tail))
        else:
            note("relations of a discontinuous entity are not read")
    yield {"text": record["text"], "triples": triples}


def _entity(text: str, body: str, name: str) -> Entity | None:
    """The entity, or `None` if words lie between its fragments."""
    fragments = [part.split() for part in body.split(" ", 1)[1].split(";")]
    start, end = int(fragments[0][0]), int(fragments[-1][1])
    if len(fragments) > 1:
        whole = browser_spans(text, [(start, end)], [None])[0]
        return whole if whole["text"].split() == name.split() else None
    if text[start:end] == name:  # else the whole text is searched for another reading
        return spanned(text, start, end)
    if text[start - 1 : end - 1] == name:
        raise ValueError("the offsets are one too high. Does the .txt file have a byte-order mark?")
    if name == text.replace("\r\n", "\n")[start:end]:
        raise ValueError("the .txt file got Windows line ends after it was labelled. Undo that.")
    return browser_spans(text, [(start, end)], [name or None])[0]
