"""The graph as RDF. Each fact is a plain triple, and a statement that holds its evidence."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rdflib import RDF, RDFS, Graph, Literal, Namespace, URIRef

from .merging import Edge, Evidence, KnowledgeGraph

WIKIDATA = Namespace("http://www.wikidata.org/prop/direct/")
TERMS = Namespace("urn:triplekit:term:")
PREFIXES = {"wdt": WIKIDATA, "tk": TERMS, "rdf": RDF, "rdfs": RDFS}


def write_rdf(graph: KnowledgeGraph, path: Path, format: str) -> None:
    """Write in one of rdflib's formats."""
    rdf = Graph()
    for prefix, namespace in PREFIXES.items():
        rdf.bind(prefix, namespace)
    for name, mentions in graph.nodes.items():
        rdf.add((_iri("entity", name), RDFS.label, Literal(name)))
        for mention in mentions - {name}:
            rdf.add((_iri("entity", name), TERMS.mention, Literal(mention)))
    for edge in graph.edges:
        for triple in _triples(edge, graph.about(edge.relation, "wikidata_id")):
            rdf.add(triple)
    with path.open("wb") as file:
        rdf.serialize(file, format, encoding="utf-8")


def _triples(edge: Edge, wikidata_id: str | None) -> Iterator[tuple[Any, Any, Any]]:
    relation = WIKIDATA[quote(wikidata_id)] if wikidata_id else _iri("relation", edge.relation)
    fact = _iri("entity", edge.head), relation, _iri("entity", edge.tail)
    statement = _digest("statement", edge[:3])
    yield fact
    yield relation, RDFS.label, Literal(edge.relation)
    yield statement, RDF.type, RDF.Statement
    yield from zip([statement] * 3, (RDF.subject, RDF.predicate, RDF.object), fact, strict=True)
    yield statement, TERMS.score, Literal(float(edge.score))
    for evidence in edge.evidence:
        node = _digest("evidence", evidence)
        yield statement, TERMS.evidence, node
        yield from ((node, TERMS[name], Literal(v)) for name, v in _flat(evidence) if v is not None)


def _flat(evidence: Evidence) -> Iterator[tuple[str, Any]]:
    for name, value in evidence._asdict().items():
        if isinstance(value, tuple):
            yield from zip((f"{name}_start", f"{name}_end"), value, strict=True)
        else:
            yield name, value


def _iri(kind: str, name: str) -> URIRef:
    return URIRef(f"urn:triplekit:{kind}:{quote(name, safe='')}")


def _digest(kind: str, content: Any) -> URIRef:
    """A name that is the same in every export, so that files can be loaded together."""
    return _iri(kind, hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24])
