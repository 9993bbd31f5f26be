"""The scores of relation classification, by each benchmark's official protocol."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, ClassVar

import evaluate
from datasets import Features, Value

from .scores import precision_recall_f1

# How often each (predicted, gold) pair of labels occurs. A skipped answer is the empty label.
Confusion = Mapping[tuple[str, str], int]


def both_directions(labels: Iterable[str]) -> list[str]:
    """The labels and their opposites, sorted. A model needs both to follow tags in any order."""
    return sorted({each for label in labels for each in (label, opposite(label))})


def opposite(label: str) -> str:
    """The label with its direction turned, if it ends in `(e1,e2)` or `(e2,e1)`."""
    return label[:-7] + {"(e1,e2)": "(e2,e1)", "(e2,e1)": "(e1,e2)"}.get(label[-7:], label[-7:])


def score_macro(confusion: Confusion) -> dict[str, Any]:
    """The mean F1 of the labels in the gold set. This serves for users' own labels."""
    return _macro(_per_label(confusion)) | {"accuracy": _accuracy(confusion)}


def score_semeval(confusion: Confusion) -> dict[str, Any]:
    """The mean F1 of the relations in the gold set but `Other`. A wrong direction is wrong."""
    per_label = _per_label(confusion, lambda label: label.partition("(")[0])
    per_label.pop("Other", None)
    return _macro(per_label)


def score_tacred(confusion: Confusion) -> dict[str, Any]:
    """Micro F1 without `no_relation`."""
    per_label = _per_label(confusion)
    per_label.pop("no_relation", None)
    totals = (sum(row[n] for row in per_label.values()) for n in ("correct", "predicted", "gold"))
    return precision_recall_f1(*totals) | {"per_label": per_label}


def score_pubmed(confusion: Confusion) -> dict[str, Any]:
    """Accuracy with five classes, and with two: `None` against any other label."""
    return {
        "accuracy": _accuracy(confusion),
        "two_class_accuracy": _accuracy(confusion, lambda label: label == "None"),
        "per_label": _per_label(confusion),
    }


def score_labels(
    score: Callable[[Confusion], dict[str, Any]],
    predictions: Sequence[str],
    references: Sequence[str],
    single_sentence: Sequence[bool | None] = (),
) -> dict[str, Any]:
    """Score all the rows, and then those that are marked as a `single_sentence`, if any are."""
    pairs = list(zip(predictions, references, strict=True))
    scores = score(Counter(pairs))
    if any(single_sentence):
        chosen = (pair for pair, single in zip(pairs, single_sentence, strict=True) if single)
        scores |= {f"single_sentence_{name}": v for name, v in score(Counter(chosen)).items()}
    return scores


class LabelMetric(evaluate.Metric):
    """Macro F1 and accuracy. A prediction is a label, the pipeline's result, or `None`."""

    score: ClassVar[Callable[..., dict[str, Any]]] = score_macro

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=type(self).__doc__ or "",
            citation="",
            features=Features(predictions=Value("string"), references=Value("string")),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add the labels of several rows."""
        labels = [each["label"] if isinstance(each, Mapping) else each for each in predictions]
        super().add_batch(predictions=[label or "" for label in labels], references=references[:])

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add the label of one row."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, Any]:
        return score_labels(type(self).score, predictions, references, **options)


class SemEvalMetric(LabelMetric):
    """The official score of SemEval-2010 Task 8: macro F1 with direction, without `Other`."""

    score = score_semeval


class TACREDMetric(LabelMetric):
    """The official score of TACRED: micro F1 without `no_relation`."""

    score = score_tacred


class PubMedMetric(LabelMetric):
    """Accuracy with five classes and two. `compute(single_sentence=...)` adds those rows' own."""

    score = score_pubmed


def _accuracy(confusion: Confusion, group: Callable[[str], Any] = str) -> float:
    right = (n for (found, gold), n in confusion.items() if found and group(found) == group(gold))
    return sum(right) / max(sum(confusion.values()), 1)


def _per_label(confusion: Confusion, group: Callable[[str], str] = str) -> dict[str, Any]:
    correct, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
    for (found, wanted), count in confusion.items():
        correct[group(wanted)] += count * (found == wanted)
        predicted[group(found)] += count * bool(found)
        gold[group(wanted)] += count
    return {
        name: precision_recall_f1(correct[name], predicted[name], gold[name])
        for name in sorted(predicted | gold)
    }


def _macro(per_label: dict[str, Any]) -> dict[str, Any]:
    in_gold = [row for row in per_label.values() if row["gold"]]
    means = {n: fmean([row[n] for row in in_gold] or [0]) for n in ("precision", "recall", "f1")}
    return means | {"per_label": per_label}
