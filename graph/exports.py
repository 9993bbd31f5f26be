"""Writing a graph to a file, by the file's suffix."""

import csv
import json
import re
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

import networkx as nx

from ..dataset_scripts.files import replacing
from .merging import Edge, KnowledgeGraph
from .page import write_page
from .rdf import write_rdf

CSV_COLUMNS = """
    head relation tail score document sentence sentence_start
    stated_relation stated_head_start stated_head_end stated_tail_start stated_tail_end
"""

_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CYPHER_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": " "})


def export_graph(graph: KnowledgeGraph, path: str | PathLike[str]) -> None:
    """Write the graph. If that fails, a file that was there before stays whole."""
    path = Path(path)
    if path.suffix.lower() not in WRITERS:
        raise ValueError(f"{path} must end in one of {', '.join(WRITERS)}.")
    with replacing(path) as draft:
        WRITERS[path.suffix.lower()](graph, draft)


def to_networkx(graph: KnowledgeGraph) -> nx.MultiDiGraph:
    """The graph with plain attributes. An edge's evidence is a JSON list."""
    result: nx.MultiDiGraph = nx.MultiDiGraph()
    for name, mentions in graph.nodes.items():
        result.add_node(name, label=name, mentions=json.dumps(sorted(mentions), ensure_ascii=False))
    for key, edge in enumerate(graph.edges):
        relation = _NOT_XML.sub(" ", edge.relation)
        attributes = {"relation": relation, "score": float(edge.score), "evidence": _evidence(edge)}
        result.add_edge(edge.head, edge.tail, key, **attributes)
    return result


def _write_graphml(graph: KnowledgeGraph, path: Path) -> None:
    nx.write_graphml_xml(to_networkx(graph), path)


def _write_csv(graph: KnowledgeGraph, path: Path) -> None:
    """A row for each piece of an edge's evidence, since a cell cannot hold any number of them."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
        writer = csv.writer(file)
        writer.writerow(CSV_COLUMNS.split())
        for edge in graph.edges:
            fact = list(map(_cell, edge[:3]))
            for document, sentence, start, head, relation, tail, score in edge.evidence:
                source = _cell(document), _cell(sentence), start, _cell(relation)
                writer.writerow([*fact, score, *source, *(head or ("", "")), *(tail or ("", ""))])


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _write_cypher(graph: KnowledgeGraph, path: Path) -> None:
    """A statement a line. Each one merges, so running the file again changes nothing."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for name, mentions in graph.nodes.items():
            listed = ", ".join(map(_literal, sorted(mentions)))
            file.write(
                f"MERGE (n:Entity {{name: {_literal(name)}}}) SET n.mentions = [{listed}];\n"
            )
        for edge in graph.edges:
            # A type cannot be quoted safely in every database, so the exact name is a property.
            kind = re.sub(r"\W+", "_", edge.relation).strip("_").upper() or "RELATED"
            file.write(
                f"MATCH (h:Entity {{name: {_literal(edge.head)}}}) "
                f"WITH h MATCH (t:Entity {{name: {_literal(edge.tail)}}}) "
                f"MERGE (h)-[r:`{kind}` {{relation: {_literal(edge.relation)}}}]->(t) "
                f"SET r.score = {edge.score:.4f}, r.evidence = {_literal(_evidence(edge))};\n"
            )


def _literal(text: str) -> str:
    # Some parsers resolve a backslash and a `u` before they look at quotes, so the two are parted.
    return '"' + text.translate(_CYPHER_ESCAPES).replace("\\u", '\\" + "u') + '"'


def _evidence(edge: Edge) -> str:
    return _NOT_XML.sub(" ", _encode([each._asdict() for each in edge.evidence]))


_encode = json.JSONEncoder(ensure_ascii=False).encode

WRITERS: dict[str, Callable[[KnowledgeGraph, Path], None]] = {
    ".ttl": partial(write_rdf, format="turtle"),
    ".jsonld": partial(write_rdf, format="json-ld"),
    ".graphml": _write_graphml,
    ".cypher": _write_cypher,
    ".csv": _write_csv,
    ".html": write_page,
}
