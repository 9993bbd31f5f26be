"""Predictions as Label Studio's pre-annotations, to be corrected and read back."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

ENTITY = "Entity"


def write_tasks(rows: Iterable[Mapping[str, Any]], path: Path) -> None:
    """The file to import into a project."""
    tasks = ",\n".join(json.dumps(_task(row), ensure_ascii=False) for row in rows)
    path.write_text(f"[\n{tasks}\n]\n", encoding="utf-8")


def write_interface(rows: Iterable[Mapping[str, Any]], labels: Iterable[str], path: Path) -> None:
    """The project's labelling interface, with `labels` and the relations in the rows."""
    view = Element("View")
    relations = SubElement(view, "Relations")
    for name in sorted(
        {triple["relation"] for row in rows for triple in row["triples"]}.union(labels)
    ):
        SubElement(relations, "Relation", value=name)
    SubElement(SubElement(view, "Labels", name="label", toName="text"), "Label", value=ENTITY)
    SubElement(view, "Text", name="text", value="$text")
    indent(view)
    ElementTree(view).write(path, encoding="utf-8")


def _task(row: Mapping[str, Any]) -> dict[str, Any]:
    regions: dict[str, Any] = {}
    relations: dict[tuple[str, ...], list[str]] = {}
    for triple in row["triples"]:
        keys = []
        for entity in (triple["head"], triple["tail"]):
            if entity["start"] is None:
                raise ValueError(f"{entity['text']!r} is not in its text, so it cannot be marked.")
            keys.append(f"e{entity['start']}_{entity['end']}")
            regions[keys[-1]] = {**entity, "labels": [ENTITY]}
        relations.setdefault(tuple(keys), []).append(triple["relation"])
    result = [
        {"id": key, "type": "labels", "from_name": "label", "to_name": "text", "value": value}
        for key, value in regions.items()
    ] + [
        {"type": "relation", "from_id": head, "to_id": tail, "direction": "right", "labels": names}
        for (head, tail), names in relations.items()
    ]
    data = {"text": row["text"]} | ({} if row.get("id") is None else {"document": row["id"]})
    return {"data": data, "predictions": [{"model_version": "triplekit", "result": result}]}
