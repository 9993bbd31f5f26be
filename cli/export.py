"""`triplekit export`."""

import gc
import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from triplekit.dataset_scripts import files, label_studio
from triplekit.dataset_scripts.conversion import place_entities
from triplekit.dataset_scripts.layouts.native import read_extraction
from triplekit.dataset_scripts.tables import read_table
from triplekit.graph.exports import WRITERS, export_graph
from triplekit.graph.merging import build_graph
from triplekit.graph.names import normalise
from triplekit.processing.words import well_formed
from triplekit.registration import FAMILIES

from .models import read_config


def run(args: Namespace) -> None:
    """Write the rows' graph, or the rows themselves for Label Studio."""
    suffix, known = args.output.suffix.lower(), [*WRITERS, ".json", ".xml"]
    if suffix not in known:
        raise ValueError(f"{args.output} must end in one of {', '.join(known)}.")
    if args.output.exists() and not args.overwrite:
        raise ValueError(f"{args.output} exists. Add --overwrite.")
    rows = _rows(args.rows)
    config = read_config(args.model or str(FAMILIES["triple-extraction"].starter))
    if suffix not in WRITERS:
        with files.replacing(args.output) as draft:
            if suffix == ".json":
                label_studio.write_tasks(rows, draft)
            else:
                label_studio.write_interface(rows, config.labels if args.model else [], draft)
        return

    aliases = args.aliases and _aliases(args.aliases, args.encoding)
    gc.disable()  # millions of objects and no cycle: the collector would take a third of the time
    try:
        graph = build_graph(rows, getattr(config, "relations", None), aliases)
        export_graph(graph, args.output)
    finally:
        gc.enable()
    print(f"{args.output}: {len(graph.nodes)} nodes, {len(graph.edges)} edges.", file=sys.stderr)
    for reason, count in graph.left_out.items():
        print(f"{count} triples {reason}, and are left out.", file=sys.stderr)


def _rows(name: str) -> Iterator[dict[str, Any]]:
    """The checked rows, with their ids and scores."""
    with files.open_text(name) as stream:
        for number, line in files.read_lines(stream, name):
            for _, record in files.parse_records(line, name, number):
                with files.record_at(name, number):
                    if "\\ud" in line:  # half an emoji cannot be written to any format
                        record = json.loads(well_formed(json.dumps(record, ensure_ascii=False)))
                    (row,) = read_extraction(record, _unremarkable)
                    place_entities(row, _unremarkable)
                    for triple, given in zip(row["triples"], record["triples"], strict=True):
                        triple["score"] = _score(given.get("score"))
                yield row | {"id": record.get("id")}


def _unremarkable(note: str) -> None:
    """An entity that its text lacks is still a node, so nothing is lost."""


def _score(given: Any) -> float:
    if given is not None and not (isinstance(given, int | float) and 0 <= given <= 1):
        raise ValueError(f"a score must lie between 0 and 1, and {given!r} does not.")
    return 1.0 if given is None else float(given)


def _aliases(path: Path, encoding: str) -> dict[str, str]:
    lines = io.StringIO(files.read_text(path, encoding), newline="")
    table = read_table(lines, path, {"alias", "name"}.issubset, "the columns alias and name")
    aliases: dict[str, str] = {}
    for number, cells in table:
        alias, name = (dict(cells)[column].strip() for column in ("alias", "name"))
        if not (alias and name):
            raise ValueError(f"{path}, line {number}: both an alias and a name are needed.")
        if normalise(known := aliases.setdefault(normalise(alias), name)) != normalise(name):
            raise ValueError(f"{path}, line {number}: {alias!r} already stands for {known!r}.")
    return aliases
