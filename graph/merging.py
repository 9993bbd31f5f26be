"""Merging rows of triples into one graph."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..dataset_scripts.documents import prose
from ..processing.excerpts import Sentences
from ..processing.pronouns import is_pronoun
from ..processing.words import Span
from .names import long_forms, normalise, tidy

# The Wikidata properties whose head, or whose tail, is a place or an organisation.
IMPERSONAL = {
    "head": {"P6", "P17", "P35", "P36", "P112", "P127", "P131", "P150", "P159", "P169", "P355",
             "P488", "P571", "P749"},
    "tail": {"P17", "P19", "P20", "P27", "P36", "P54", "P69", "P102", "P108", "P123", "P131",
             "P150", "P159", "P176", "P264", "P276", "P355", "P463", "P551", "P749"},
}  # fmt: skip


class Evidence(NamedTuple):
    """One statement of a fact. Offsets count the document's characters, and may be unknown."""

    document: str
    sentence: str
    sentence_start: int | None
    head: Span | None
    relation: str
    tail: Span | None
    score: float


class Edge(NamedTuple):
    """A fact between two nodes, in the direction in which it was first stated."""

    head: str
    relation: str
    tail: str
    evidence: list[Evidence]

    @property
    def score(self) -> float:
        """The score of the best evidence."""
        return max(each.score for each in self.evidence)


@dataclass
class KnowledgeGraph:
    """Entities and the facts between them.

    Args:
        relations: What a model's config knows of each relation: its Wikidata id and its inverse.
        nodes: Each entity's name, and the ways in which it is mentioned.
        edges: The facts.
        left_out: How many triples gave no edge, by the reason.
    """

    relations: Mapping[str, Mapping[str, Any]]
    nodes: dict[str, set[str]] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    def about(self, relation: str, key: str) -> Any:
        """What is known of a relation under `key`, if anything."""
        return self.relations.get(relation, {}).get(key)

    def inverse(self, relation: str) -> Any:
        """The relation that states the same fact from its other end, if one is known."""
        return relation if self.about(relation, "symmetric") else self.about(relation, "inverse")


def build_graph(
    rows: Iterable[Mapping[str, Any]],
    relations: Mapping[str, Mapping[str, Any]] | None = None,
    aliases: Mapping[str, str] | None = None,
) -> KnowledgeGraph:
    """Merge extraction rows, each a document, into a graph.

    Args:
        rows: Rows with `text`, `triples` and perhaps an `id`.
        relations: A model's `config.relations`, by which a fact and its inverse become one edge.
        aliases: For each other name of an entity, the name that its node gets.
    """
    merger = _Merger(KnowledgeGraph(relations or {}), aliases or {})
    for number, row in enumerate(rows, start=1):
        merger.add(row, str(number if row.get("id") is None else row["id"]))
    return merger.graph


class _Merger:
    def __init__(self, graph: KnowledgeGraph, aliases: Mapping[str, str]) -> None:
        self.graph = graph
        self.names = _resolved(aliases)  # from a normalised mention to its node
        self.aliased = set(self.names)
        self.edges: dict[tuple[str, str, str], Edge] = {}

    def add(self, row: Mapping[str, Any], document: str) -> None:
        stated, plain = [], prose(row)
        for triple in row["triples"]:
            head, tail = _mention(triple["head"], plain), _mention(triple["tail"], plain)
            if is_pronoun(head) or is_pronoun(tail) or not (head and tail):
                self.graph.left_out["have a pronoun or a blank for an entity"] += 1
            else:
                stated.append((head, tail, triple))
        if not stated:
            return
        long, sentences = self._long_forms(plain, stated), Sentences(row["text"])
        for head, tail, triple in stated:
            edge = self._edge(self._node(head, long), triple["relation"], self._node(tail, long))
            edge.evidence.append(_evidence(triple, sentences, document))

    def _long_forms(self, text: str, stated: list[Any]) -> dict[str, str]:
        first_seen: dict[str, int] = {}
        not_people = set()
        for head, tail, triple in stated:
            wikidata_id = self.graph.about(triple["relation"], "wikidata_id")
            for name, side in ((head, "head"), (tail, "tail")):
                first_seen[name] = min(first_seen.get(name, len(text)), triple[side]["start"] or 0)
                if wikidata_id in IMPERSONAL[side]:
                    not_people.add(name)
        return long_forms(text, first_seen, {frozenset(each[:2]) for each in stated}, not_people)

    def _node(self, mention: str, long: Mapping[str, str]) -> str:
        full = (
            long[mention] if mention in long and normalise(mention) not in self.aliased else mention
        )
        name = self.names.setdefault(normalise(full), full)
        self.graph.nodes.setdefault(name, set()).add(mention)
        return name

    def _edge(self, head: str, relation: str, tail: str) -> Edge:
        inverse = self.graph.inverse(relation)
        edge = self.edges.get((head, relation, tail)) or self.edges.get((tail, inverse, head))
        if edge is None:
            edge = self.edges[head, relation, tail] = Edge(head, relation, tail, [])
            self.graph.edges.append(edge)
        return edge


def _mention(entity: Mapping[str, Any], plain: str) -> str:
    """An entity's words, without any markup between them."""
    return tidy(
        entity["text"] if entity["start"] is None else plain[entity["start"] : entity["end"]]
    )


def _evidence(triple: Mapping[str, Any], sentences: Sentences, document: str) -> Evidence:
    head, tail = (
        None if entity["start"] is None else (entity["start"], entity["end"])
        for entity in (triple["head"], triple["tail"])
    )
    known = head or tail
    start, sentence = sentences.around(head or known, tail or known) if known else (None, "")
    return Evidence(
        document, sentence, start, head, triple["relation"], tail, triple.get("score", 1.0)
    )


def _resolved(aliases: Mapping[str, str]) -> dict[str, str]:
    """Each alias and each name, normalised, with the name at the end of its chain."""
    direct = {normalise(name): tidy(name) for name in aliases.values()}
    direct |= {normalise(alias): tidy(name) for alias, name in aliases.items()}
    resolved = {}
    for key, name in direct.items():
        chain = [name]
        while (further := direct[normalise(chain[-1])]) != chain[-1]:
            if further in chain:
                raise ValueError(f"The aliases go round in a circle: {', '.join(chain)}.")
            chain.append(further)
        resolved[key] = chain[-1]
    return resolved
