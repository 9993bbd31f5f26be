"""The graph as one HTML file that works offline."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from ..processing.excerpts import marked
from .merging import Evidence, KnowledgeGraph

DRAWING_LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def write_page(graph: KnowledgeGraph, path: Path) -> None:
    """Fill `page.html` with the graph, the script that shows it, and vis-network."""
    ids = {name: index for index, name in enumerate(graph.nodes)}
    data = {
        "nodes": [{"name": n, "mentions": sorted(mentions)} for n, mentions in graph.nodes.items()],
        "edges": [
            {
                "from": ids[edge.head],
                "to": ids[edge.tail],
                "relation": edge.relation,
                "score": edge.score,
                "evidence": list(map(_shown, edge.evidence)),
            }
            for edge in graph.edges
        ],
    }
    library = Path(str(distribution("pyvis").locate_file(DRAWING_LIBRARY)))
    parts = {
        "DATA": json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"),
        "LIBRARY": library.read_text(encoding="utf-8"),
        "SCRIPT": Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
    }
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    path.write_text(
        re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], template), encoding="utf-8"
    )


def _shown(evidence: Evidence) -> dict[str, Any]:
    """The sentence in pieces, so that the browser counts no offsets."""
    document, sentence, start, head, _, tail, score = evidence
    pieces = [(sentence, "")]
    if start is not None and head and tail:
        pieces = marked(sentence, start, head, tail)
    return {"document": document, "score": score, "pieces": pieces}
