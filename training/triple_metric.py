"""Micro precision, recall and F1 of triples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import evaluate
from datasets import Features, List, Value

from .scores import precision_recall_f1

Fact = tuple[str, str, str]

MATCHES = ("exact", "last_word")
SLICES = ("Normal", "SEO", "EPO", "SOO", "Q=0", "Q=1", "Q=2", "Q=3", "Q=4", "Q>=5")


class TripleMetric(evaluate.Metric):
    """Scores one list of predicted triples a text against one list of gold triples.

    A triple is a row's dict or a (head, relation, tail) of strings. Triples are compared as
    strings, and each counts once in a text. `compute(match="last_word")` compares only the last
    word of each entity. The result names the `match`, and has `per_relation` and `slices`.
    """

    def _info(self) -> evaluate.MetricInfo:
        facts = List(List(Value("string")))
        return evaluate.MetricInfo(
            description="Micro precision, recall and F1 of (head, relation, tail) triples.",
            citation="",
            features=Features(predictions=facts, references=facts),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add the triples of several texts."""
        super().add_batch(
            predictions=[[as_fact(triple) for triple in triples] for triples in predictions],
            references=[[as_fact(triple) for triple in triples] for triples in references],
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add the triples of one text."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Any, references: Any, match: str = "exact") -> dict[str, Any]:
        return score_triples(predictions, references, match)


def score_triples(
    predictions: Iterable[Iterable[Any]], references: Iterable[Iterable[Any]], match: str = "exact"
) -> dict[str, Any]:
    """What `TripleMetric` computes."""
    nothing: Counter[str] = Counter(correct=0, predicted=0, gold=0)
    total = nothing.copy()
    by_relation: dict[str, Counter[str]] = defaultdict(nothing.copy)
    by_slice: dict[str, Counter[str]] = defaultdict(Counter)
    for found, wanted in zip(predictions, references, strict=True):
        listed = [as_fact(triple, match) for triple in wanted]
        predicted, gold = {as_fact(triple, match) for triple in found}, set(listed)
        groups = {"correct": predicted & gold, "predicted": predicted, "gold": gold}
        sizes = {name: len(facts) for name, facts in groups.items()}
        total.update(sizes)
        for name in slices_of(listed):
            by_slice[name].update(sizes)
        for name, facts in groups.items():
            for _, relation, _ in facts:
                by_relation[relation][name] += 1
    return {
        "match": match,
        **precision_recall_f1(**total),
        "per_relation": {r: precision_recall_f1(**by_relation[r]) for r in sorted(by_relation)},
        "slices": {s: precision_recall_f1(**by_slice[s]) for s in SLICES if s in by_slice},
    }


def scorable(found: Iterable[Any], row: Mapping[str, Any]) -> list[Any]:
    """The predictions that a row can call right or wrong: all, unless its labels are partial."""
    if (complete := row.get("complete_for")) is None:
        return list(found)
    gold = set(map(as_fact, row["triples"]))
    return [t for t in found if t["relation"] in complete or as_fact(t) in gold]


def slices_of(gold: Sequence[Fact]) -> list[str]:
    """The paper's slices that a text is in, by its facts as listed, repeated ones included.

    Two facts share their head and tail (EPO), two different pairs share an entity (SEO), or one
    entity of a fact contains the other (SOO). A text whose entities each occur once is Normal.
    """
    pairs = {(head, tail) for head, _, tail in gold}
    entities = {entity for pair in pairs for entity in pair}
    holds = {
        "Normal": bool(gold) and len(entities) == 2 * len(gold),
        "SEO": len(entities) < 2 * len(pairs),
        "EPO": len(pairs) < len(gold),
        "SOO": any(head in tail or tail in head for head, tail in pairs),
        f"Q={len(gold)}" if len(gold) < 5 else "Q>=5": True,
    }
    return [name for name, held in holds.items() if held]


def judge(
    predictions: Sequence[Iterable[Any]], references: Sequence[Iterable[Any]], match: str = "exact"
) -> list[tuple[float, bool]]:
    """Each distinct prediction's best score, and whether it is right."""
    judged: list[tuple[float, bool]] = []
    for found, wanted in zip(predictions, references, strict=True):
        gold = {as_fact(triple, match) for triple in wanted}
        rising = sorted(found, key=lambda triple: triple["score"])
        scores = {as_fact(triple, match): triple["score"] for triple in rising}
        judged += [(score, fact in gold) for fact, score in scores.items()]
    return judged


def best_threshold(
    predictions: Sequence[Iterable[Any]], references: Sequence[Iterable[Any]], match: str = "exact"
) -> float | None:
    """The threshold with the highest F1 on scored predictions, if any of them is right.

    It lies midway between the last score kept and the first dropped, clear of both.
    """
    ranked = judge(predictions, references, match)
    gold_count = sum(len({as_fact(triple, match) for triple in wanted}) for wanted in references)
    best_f1, lowest_kept, correct, predicted = 0.0, None, 0, 0
    for score, tied in groupby(sorted(ranked, reverse=True), key=lambda entry: entry[0]):
        verdicts = [right for _, right in tied]
        correct, predicted = correct + sum(verdicts), predicted + len(verdicts)
        if (f1 := precision_recall_f1(correct, predicted, gold_count)["f1"]) > best_f1:
            best_f1, lowest_kept = f1, score
    if lowest_kept is None:
        return None
    highest_dropped = max((score for score, _ in ranked if score < lowest_kept), default=0.0)
    return round((lowest_kept + highest_dropped) / 2, 5)


def as_fact(triple: Any, match: str = "exact") -> Fact:
    """The strings by which a triple is compared."""
    if match not in MATCHES:
        raise ValueError(f"match must be one of {', '.join(MATCHES)}, not {match!r}.")
    if isinstance(triple, Mapping):
        triple = triple["head"], triple["relation"], triple["tail"]
    head, relation, tail = (part if isinstance(part, str) else part["text"] for part in triple)
    if match == "last_word":
        head, tail = ("".join(entity.split()[-1:]) for entity in (head, tail))
    return head.strip(), relation, tail.strip()  # labelling tools let spaces slip in
