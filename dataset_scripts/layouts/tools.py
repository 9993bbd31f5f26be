"""The JSON exports of labelling tools."""

from typing import Any

from ...processing.rows import Entity
from .parts import Note, Record, Rows, browser_spans, expect, linked, spanned, triple


def read_doccano(record: Record, note: Note) -> Rows:
    text, listed = expect(record["text"], str, "'text'"), record["entities"]
    spans = [(each["start_offset"], each["end_offset"]) for each in listed]
    found = browser_spans(text, spans, [None] * len(spans))
    entities = {str(each["id"]): entity for each, entity in zip(listed, found, strict=True)}
    triples = [
        triple(linked(entities, str(r["from_id"])), r["type"], linked(entities, str(r["to_id"])))
        for r in record["relations"]
    ]
    if not listed:
        note("records with no annotation are read as stating no fact")
    yield {"text": text, "triples": triples}


def read_label_studio(record: Record, note: Note) -> Rows:
    done = [each for each in record.get("annotations") or [] if not each.get("was_cancelled")]
    if not done:
        note("tasks with no finished annotation are not read")
        return
    if len(done) > 1:
        note("tasks with several annotations are read by their ground truth, or else the latest")
    chosen = max(done[::-1], key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at") or ""))
    regions = [each for each in chosen["result"] if "start" in each.get("value", {})]
    text = _labelled_text(expect(record["data"], dict, "'data'"), regions)

    values = [region["value"] for region in regions]
    # Label Studio writes a line break in a span's text as a backslash and an n.
    names = (None if "\\n" in value.get("text", "\\n") else value["text"] for value in values)
    found = browser_spans(text, [(value["start"], value["end"]) for value in values], names)
    entities = {region["id"]: entity for region, entity in zip(regions, found, strict=True)}
    triples = []
    for relation in (each for each in chosen["result"] if each["type"] == "relation"):
        pair = linked(entities, relation["from_id"]), linked(entities, relation["to_id"])
        ways = {"right": [pair], "left": [pair[::-1]], "bi": [pair, pair[::-1]]}
        if not relation.get("labels"):
            note("relations with no label are not read")
        for head, tail in ways[relation.get("direction", "right")]:
            triples += [triple(head, name, tail) for name in relation.get("labels") or []]
    yield {"text": text, "triples": triples}


def refuse_json_min(record: Record, note: Note) -> Rows:
    raise ValueError("Label Studio's JSON-MIN holds no relations. Export the project as JSON.")


def read_prodigy(record: Record, note: Note) -> Rows:
    if record["answer"] != "accept":
        note("tasks that were not accepted are not read")
        return
    text, tokens = record["text"], record.get("tokens", [])
    by_last_token = {span.get("token_end"): span for span in record.get("spans") or []}

    def entity(relation: Record, role: str) -> Entity:
        span = relation.get(f"{role}_span") or by_last_token.get(relation[role])
        span = span or tokens[relation[role]]
        if "start" not in span:
            first, last = tokens[span["token_start"]], tokens[span["token_end"]]
            return spanned(text, first["start"], last["end"])
        return spanned(text, span["start"], span["end"])

    relations = record.get("relations") or []
    triples = [triple(entity(r, "head"), r["label"], entity(r, "child")) for r in relations]
    yield {"text": text, "triples": triples}


def _labelled_text(data: Record, regions: list[Any]) -> str:
    """The one of a task's fields that was labelled. Its key is the user's choice."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    for key in (*(region.get("to_name") for region in regions[:1]), "text"):
        if key in texts:
            return texts[key]
    if not texts:
        raise ValueError("the task's 'data' holds no text.")
    values = [region["value"] for region in regions]
    fitting = {
        text: key
        for key, text in texts.items()
        if " " in text and all(value.get("text", "").split("\\n")[0] in text for value in values)
    }
    if len(texts) == 1 or len(fitting) == 1:
        return next(iter(fitting or texts.values()))
    exact = [t for t in fitting if all(t[v["start"] : v["end"]] == v.get("text") for v in values)]
    if len(exact) != 1:
        raise ValueError(f"which of {', '.join(texts)} was labelled is unclear. Rename it 'text'.")
    return exact[0]
