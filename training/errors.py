"""The kinds of mistake that a model makes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from .label_metrics import opposite
from .protocols import Protocol, Rows, TripleProtocol
from .triple_metric import Fact

Mistake = tuple[str, Any, Any]  # its kind, what was predicted, and what is gold


def mistakes_by_kind(
    protocol: Protocol, results: Sequence[Any], rows: Rows
) -> dict[str, list[dict[str, Any]]]:
    """Every mistake, under its kind, with the commonest kind first."""
    kinds = defaultdict(list)
    for result, row in zip(results, rows, strict=True):
        if isinstance(protocol, TripleProtocol):
            mistakes = _triple_mistakes(*protocol.facts(result, row))
        else:
            mistakes = _label_mistakes(result["label"], row["label"])
        for kind, predicted, gold in mistakes:
            kinds[kind].append({"text": row["text"], "predicted": predicted, "gold": gold})
    return dict(sorted(kinds.items(), key=lambda entry: -len(entry[1])))


def _triple_mistakes(found: set[Fact], gold: set[Fact]) -> Iterator[Mistake]:
    """A wrong triple and a missed one that are near each other count as one mistake."""
    wrong, missed = sorted(found - gold), sorted(gold - found)
    for kind, is_near in _NEAR_MISSES.items():
        for fact in list(wrong):
            if meant := next((other for other in missed if is_near(fact, other)), None):
                wrong.remove(fact)
                missed.remove(meant)
                yield kind, fact, meant
    yield from (("invented", fact, None) for fact in wrong)
    yield from (("missed", None, fact) for fact in missed)


def _label_mistakes(found: str, gold: str) -> Iterator[Mistake]:
    if found != gold:
        yield "reversed" if opposite(found) == gold else f"{gold} taken for {found}", found, gold


def _overlapping(found: Fact, gold: Fact) -> bool:
    return found[1] == gold[1] and all(found[i] in gold[i] or gold[i] in found[i] for i in (0, 2))


_NEAR_MISSES = {
    "reversed": lambda found, gold: found == gold[::-1],
    "wrong relation": lambda found, gold: found[::2] == gold[::2],
    "wrong boundary": _overlapping,
}
