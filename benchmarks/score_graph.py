"""The share of Re-DocRED's facts that the merged graph of each whole test document holds.

python benchmarks/score_graph.py DATA_DIR
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from transformers import pipeline

from triplekit import KnowledgeGraph, build_graph
from triplekit.dataset_scripts.tokens import Tokens
from triplekit.dataset_scripts.wikidata import DOCUMENTS, Corpora
from triplekit.graph.names import normalise


def held_facts(graph: KnowledgeGraph) -> set[tuple[str, Any, str]]:
    """Each edge under every mention of its nodes, and from both ends where it has an inverse."""
    facts = set()
    for head, relation, tail, _ in graph.edges:
        for one in map(normalise, graph.nodes[head]):
            for other in map(normalise, graph.nodes[tail]):
                facts |= {(one, relation, other), (other, graph.inverse(relation), one)}
    return facts


corpora, extract = Corpora(Path(sys.argv[1])), pipeline("triple-extraction")
counts: Counter[str] = Counter()
for document in corpora.documents[DOCUMENTS["test"]]:
    sentences = list(map(Tokens, document["sents"]))
    text = " ".join(sentence.text for sentence in sentences)
    row = {"text": text, "triples": extract(text)}
    held = held_facts(build_graph([row], extract.model.config.relations))
    for fact in document["labels"]:
        ends = [document["vertexSet"][fact[side]] for side in "ht"]
        heads, tails = (
            {normalise(sentences[m["sent_id"]].entity(*m["pos"])["text"]) for m in mentions}
            for mentions in ends
        )
        shared = {m["sent_id"] for m in ends[0]} & {m["sent_id"] for m in ends[1]}
        kind = "within a sentence" if shared else "across sentences"
        counts[kind] += 1
        counts[f"{kind}, held"] += any(
            (h, corpora.names[fact["r"]], t) in held for h in heads for t in tails
        )
print(json.dumps(counts))
