"""From a reader's rows to the rows of a task."""

from collections.abc import Collection
from typing import Any

from .layouts.parts import Note, Rows, expect
from .placement import place_name, place_triples


def place_entities(row: dict[str, Any], note: Note) -> None:
    """Give offsets to the row's entities that have none."""
    text = expect(row["text"], str, "the text")
    text.encode()  # half a surrogate pair cannot be stored
    if "entities" in row:
        if len(row["entities"]) < 2:
            raise ValueError("a relation needs two entities.")
        for index, entity in enumerate(row["entities"]):
            if entity["start"] is None:
                row["entities"][index] = place_name(text, entity["text"])
        return
    unplaced = [t for t in row["triples"] if None in (t["head"]["start"], t["tail"]["start"])]
    names = [(t["head"]["text"], t["relation"], t["tail"]["text"]) for t in unplaced]
    for triple, placed in zip(unplaced, place_triples(text, names, loosely=True), strict=True):
        for side in ("head", "tail"):
            if triple[side]["start"] is None:
                triple[side] = placed[side]
            if triple[side]["start"] is None:
                note("entities are not in their text")


def for_extraction(row: dict[str, Any], nulls: Collection[str], note: Note) -> Rows:
    """The row's triples, without those whose label means that there is none."""
    if "entities" in row:
        if len(row["entities"]) > 2:
            raise ValueError("a relation of more than two entities is no triple.")
        head, tail = row["entities"]
        triples = [{"head": head, "relation": row["label"], "tail": tail}]
        row = {"text": row["text"], "triples": triples}
    yield row | {"triples": [t for t in row["triples"] if t["relation"] not in nulls]}


def for_classification(row: dict[str, Any], nulls: Collection[str], note: Note) -> Rows:
    """A row for each relation whose entities are in the text. A null label is a label."""
    rows = [row]
    if "triples" in row:
        rows = [
            {"text": row["text"], "entities": [t["head"], t["tail"]], "label": t["relation"]}
            for t in row["triples"]
        ]
        if not rows:
            note("texts with no relation give no row to classify")
    for each in rows:
        if all(entity["start"] is not None for entity in each["entities"]):
            yield each
        else:
            note("relations whose entity is not in the text give no row to classify")


CONVERSIONS = {"triple-extraction": for_extraction, "relation-classification": for_classification}
