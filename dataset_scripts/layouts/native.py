"""The project's own rows."""

from typing import Any

from ...processing.marks import read_spans, read_tags
from ...processing.rows import Entity, entity_at
from .parts import Note, Record, Rows, expect, label, named, spanned, triple


def read_extraction(record: Record, note: Note) -> Rows:
    """`text` and `triples`, and `complete_for` if the labels are partial."""
    text = expect(record["text"], str, "'text'")
    triples = [
        triple(_entity(text, each["head"]), each["relation"], _entity(text, each["tail"]))
        for each in (
            expect(t, dict, "a triple") for t in expect(record["triples"], list, "'triples'")
        )
    ]
    row = {"text": text, "triples": triples}
    if (complete := record.get("complete_for")) is not None:
        row["complete_for"] = [label(name) for name in expect(complete, list, "'complete_for'")]
    yield row


def read_classification(record: Record, note: Note) -> Rows:
    """`text` and `label`, with `entities` or else with tags in the text, and perhaps a tree."""
    text = expect(record["text"], str, "'text'")
    if record.get("entities") is None:
        yield tagged_row(text, record["label"])
        return
    entities = [_entity(text, each) for each in expect(record["entities"], list, "'entities'")]
    row = {"text": text, "entities": entities, "label": label(record["label"])}
    if record.get("heads"):
        spans = read_spans(text, record["words"], "word")
        row["words"] = [{"start": start, "end": end} for start, end in spans]
        row["heads"] = [expect(head, int, "a head") for head in record["heads"]]
        if len(row["heads"]) != len(spans):
            raise ValueError(f"there are {len(row['heads'])} heads for {len(spans)} words.")
    yield row


def tagged_row(tagged: str, name: Any) -> dict[str, Any]:
    """A classification row from a text with `<e1>` tags."""
    text, spans = read_tags(tagged)
    return {"text": text, "entities": [entity_at(text, *s) for s in spans], "label": label(name)}


def _entity(text: str, record: Any) -> Entity:
    """An entity given by its text, its offsets, or both."""
    if isinstance(record, str):
        return named(record)
    if isinstance(record, list) and len(record) == 2:
        return spanned(text, *record)
    start, end = expect(record, dict, "an entity").get("start"), record.get("end")
    if start is None and end is None:
        return named(record["text"])
    return spanned(text, start, end, record.get("text"))
