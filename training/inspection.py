"""What labelled rows hold."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median
from typing import Any

from ..dataset_scripts.splits import text_key
from ..processing.rows import source_of

Rows = Sequence[Mapping[str, Any]]


def count_labels(rows: Rows) -> Counter[str]:
    """How often each relation or label occurs."""
    return Counter(
        label
        for row in rows
        for label in (
            [t["relation"] for t in row["triples"]] if "triples" in row else [row["label"]]
        )
    )


def summary(splits: Mapping[str, Rows]) -> Iterator[str]:
    """A line for each split, and one for each thing that would distort a score."""
    labels = {name: count_labels(rows) for name, rows in splits.items()}
    for name, rows in splits.items():
        counts = labels[name]
        yield f"{name}: {len(rows)} rows, {counts.total()} relations of {len(counts)} kinds."
        if unseen := sorted(counts.keys() - labels.get("train", counts).keys()):
            yield f"  {len(unseen)} of them are not in train, and count as misses: {unseen[:5]}."
    texts = {name: {text_key(row["text"]) for row in rows} for name, rows in splits.items()}
    for one, other in combinations(texts, 2):
        if shared := len(texts[one] & texts[other]):
            yield f"{one} and {other} share {shared} texts."
    spellings = Counter(map(text_key, set().union(*labels.values())))
    if alike := sorted(n for n in set().union(*labels.values()) if spellings[text_key(n)] > 1):
        yield f"Some labels differ only in case or spacing, and count as different: {alike}."


def details(rows: Rows) -> Iterator[str]:
    """The lengths, the duplicates and the counts by label of one split."""
    lengths = [len(row["text"].split()) for row in rows]
    yield f"Words a text: {min(lengths)} to {max(lengths)}, median {median(lengths):g}."
    first: dict[Any, int] = {}
    repeats = [
        source_of(row, number)
        for number, row in enumerate(rows, start=1)
        if first.setdefault((text_key(row["text"]), str(row.get("entities"))), number) != number
    ]
    yield f"Duplicates: {len(repeats)}" + (f" (first: {repeats[0]})." if repeats else ".")
    yield from (f"{count:8}  {label}" for label, count in count_labels(rows).most_common())
