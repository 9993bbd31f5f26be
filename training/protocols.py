"""The ways of scoring a pipeline's results against rows, by name."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import label_metrics
from .scores import precision_recall_f1
from .triple_metric import Fact, as_fact, scorable, score_triples

Rows = Sequence[Mapping[str, Any]]

RESAMPLES = 1000


@dataclass(frozen=True)
class TripleProtocol:
    """Triples are compared as strings, whole or by their entities' last words."""

    description: str
    match: str
    task = "triple-extraction"
    headline = "f1"

    def score(self, results: Sequence[Any], rows: Rows) -> dict[str, Any]:
        gold = [row["triples"] for row in rows]
        return score_triples(map(scorable, results, rows, strict=True), gold, self.match)

    def facts(self, result: Any, row: Mapping[str, Any]) -> tuple[set[Fact], set[Fact]]:
        """A row's predicted and gold triples, as they are compared."""
        found = {as_fact(triple, self.match) for triple in scorable(result, row)}
        return found, {as_fact(triple, self.match) for triple in row["triples"]}

    def outcome(self, result: Any, row: Mapping[str, Any]) -> tuple[int, int, int]:
        found, gold = self.facts(result, row)
        return len(found & gold), len(found), len(gold)

    def summary(self, outcomes: Mapping[Any, int]) -> dict[str, Any]:
        return precision_recall_f1(*np.dot(list(outcomes.values()), list(outcomes)))


@dataclass(frozen=True)
class LabelProtocol:
    """Labels are compared by one of the label metrics."""

    description: str
    summary: Callable[[label_metrics.Confusion], dict[str, Any]]
    headline: str = "f1"
    task = "relation-classification"

    def score(self, results: Sequence[Any], rows: Rows) -> dict[str, Any]:
        found, gold = ([each["label"] for each in side] for side in (results, rows))
        single = [row.get("single_sentence") for row in rows]
        return label_metrics.score_labels(self.summary, found, gold, single)

    def outcome(self, result: Any, row: Mapping[str, Any]) -> tuple[str, str]:
        return result["label"], row["label"]


Protocol = TripleProtocol | LabelProtocol

PROTOCOLS: dict[str, Protocol] = {
    "exact": TripleProtocol("micro F1, exact match", "exact"),
    "last_word": TripleProtocol("micro F1, last-word match", "last_word"),
    "macro": LabelProtocol("macro F1 over all labels", label_metrics.score_macro),
    "semeval": LabelProtocol("macro F1 with direction, without Other", label_metrics.score_semeval),
    "tacred": LabelProtocol("micro F1 without no_relation", label_metrics.score_tacred),
    "pubmed": LabelProtocol("accuracy with five classes", label_metrics.score_pubmed, "accuracy"),
}


def protocol_for(task: str, rows: Any, name: str | None = None) -> Protocol:
    """The protocol of that name. By default a benchmark's own, or else the first of the task."""
    names = [each for each, protocol in PROTOCOLS.items() if protocol.task == task]
    if name is not None and name not in names:
        raise ValueError(f"The protocols for {task} are {', '.join(names)}, not {name!r}.")
    info = getattr(rows, "info", None)
    wanted = (name, info.dataset_name, info.config_name) if info else (name,)
    return PROTOCOLS[next((each for each in wanted if each in names), names[0])]


def bootstrap_interval(protocol: Protocol, results: Sequence[Any], rows: Rows) -> list[float]:
    """The 95% interval of the headline score, over rows drawn with replacement.

    Rows with the same outcome are drawn together, so the time hardly grows with their number.
    """
    outcomes: Counter[Any] = Counter(map(protocol.outcome, results, rows, strict=True))
    shares = np.array(list(outcomes.values())) / len(rows)
    draws = np.random.default_rng(0).multinomial(len(rows), shares, RESAMPLES).tolist()
    resampled = (dict(zip(outcomes, counts, strict=True)) for counts in draws)
    scores = [protocol.summary(each)[protocol.headline] for each in resampled]
    return np.quantile(scores, [0.025, 0.975]).tolist()
