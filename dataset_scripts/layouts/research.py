"""The layouts of research code."""

from typing import Any

from ...processing.rows import Entity
from .. import docred, tacred
from ..placement import fold
from ..tokens import Tokens
from .parts import Note, Record, Rows, expect, label, linked, named, spanned, triple


def read_casrel(record: Record, note: Note) -> Rows:
    triples = [expect(each, list, "a triple") for each in record["triple_list"]]
    yield {
        "text": record["text"],
        "triples": [triple(named(h), r, named(t)) for h, r, t in triples],
    }


def read_copyre(record: Record, note: Note) -> Rows:
    triples = [
        triple(named(each["em1Text"]), each["label"], named(each["em2Text"]))
        for each in record["relationMentions"]
    ]
    yield {"text": record["sentText"], "triples": triples}


def read_tplinker(record: Record, note: Note) -> Rows:
    def entity(name: str, span: Any) -> Entity:
        return _at_or_named(record["text"], name, span)

    triples = [
        triple(
            entity(each["subject"], each.get("subj_char_span")),
            each["predicate"],
            entity(each["object"], each.get("obj_char_span")),
        )
        for each in record["relation_list"]
    ]
    yield {"text": record["text"], "triples": triples}


def read_duie(record: Record, note: Note) -> Rows:
    triples = []
    for each in record["spo_list"]:
        slots = each["object"] if isinstance(each["object"], dict) else {"@value": each["object"]}
        triples.append(triple(named(each["subject"]), each["predicate"], named(slots["@value"])))
        for _ in range(len(slots) - 1):
            note("slots of an object beside '@value' are not read")
    yield {"text": record["text"], "triples": triples}


def read_spert(record: Record, note: Note) -> Rows:
    tokens = Tokens(record["tokens"])
    entities = {i: tokens.entity(e["start"], e["end"]) for i, e in enumerate(record["entities"])}
    triples = [
        triple(linked(entities, each["head"]), each["type"], linked(entities, each["tail"]))
        for each in record["relations"]
    ]
    yield {"text": tokens.text, "triples": triples}


def read_opennre(record: Record, note: Note) -> Rows:
    ends = record["h"], record["t"]
    if "token" in record:
        tokens = Tokens(record["token"])
        text, entities = tokens.text, [tokens.entity(*end["pos"]) for end in ends]
    else:
        text = record["text"]
        entities = [spanned(text, *end["pos"]) for end in ends]
        for end, entity in zip(ends, entities, strict=True):
            if end.get("name", entity["text"]) != entity["text"]:
                note("entities whose 'name' is not the text at their 'pos' are read by their 'pos'")
    yield {"text": text, "entities": entities, "label": label(record["relation"])}


def read_tacred(record: Record, note: Note) -> Rows:
    yield tacred.read_row(record) | {"label": label(record["relation"])}


def read_docred(record: Record, note: Note) -> Rows:
    places = [{mention["sent_id"] for mention in mentions} for mentions in record["vertexSet"]]
    for fact in record["labels"]:
        if not places[fact["h"]] & places[fact["t"]]:
            note("facts whose entities share no sentence are not read")
    yield from docred.sentence_rows(record, {})


def _at_or_named(text: str, name: str, span: Any) -> Entity:
    """The entity at `span`, which may spell the name with other accents."""
    if span is None:
        return named(name)
    entity = spanned(text, *span)
    return entity if fold(entity["text"]) == fold(name) else spanned(text, span[0], span[1], name)
