"""The recall ceiling: what a model can represent of some rows, and the windows that lift it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..processing.iped import IPEDProcessor
from ..processing.pglnet import PGLNetProcessor
from ..processing.rows import Triple, source_of
from .triple_metric import as_fact

TOLERATED_LOSS = 0.02
WIDEST_WINDOW = 512


class Ceiling(NamedTuple):
    """How many relations some rows hold, and a line for each that is out of the model's reach."""

    total: int
    losses: list[str]

    def report(self, failures: int) -> str:
        """The share that can be learned, and the first failures."""
        held = self.total - len(self.losses)
        summary = (
            f"{held} of {self.total} relations can be learned ({held / max(self.total, 1):.1%})."
        )
        return "\n  ".join([summary, *self.losses[:failures]])


def fit_windows(processor: IPEDProcessor, rows: Sequence[Any]) -> Ceiling:
    """Make the processor read across sentences, and then longer windows, where the rows need it."""
    first = processor.split_sentences, processor.window_size
    ceilings = {first: measure_ceiling(processor, rows)}
    tolerated = TOLERATED_LOSS * ceilings[first].total
    if len(ceilings[first].losses) > tolerated:
        for size in (first[1], 2 * first[1], 4 * first[1]):
            setting = False, max(first[1], min(size, WIDEST_WINDOW))
            processor.split_sentences, processor.window_size = setting
            ceilings[setting] = measure_ceiling(processor, rows)
    enough = min(len(ceiling.losses) for ceiling in ceilings.values()) + tolerated
    chosen = next(setting for setting, ceiling in ceilings.items() if len(ceiling.losses) <= enough)
    processor.split_sentences, processor.window_size = chosen
    return ceilings[chosen]


def measure_ceiling(processor: IPEDProcessor, rows: Sequence[Any]) -> Ceiling:
    """The ceiling with the processor as it is."""
    losses = [
        f"{source_of(row, number)} loses {as_fact(triple)}: {_cause(triple, processor)}."
        for number, row in enumerate(rows, start=1)
        for triple in processor.lost_triples(row)
    ]
    return Ceiling(sum(len(row["triples"]) for row in rows), losses)


def unreadable_rows(processor: PGLNetProcessor, rows: Sequence[Any]) -> Ceiling:
    """The ceiling of a classifier, which loses only the rows that it refuses."""
    losses = []
    for number, row in enumerate(rows, start=1):
        try:
            processor.windows(row)
        except (TypeError, ValueError) as error:
            losses.append(f"{source_of(row, number)}: {error}")
    return Ceiling(len(rows), losses)


def _cause(triple: Triple, processor: IPEDProcessor) -> str:
    if triple["relation"] not in processor.labels:
        return "the model has no such relation"
    if triple["head"].get("start") is None or triple["tail"].get("start") is None:
        return "an entity is not in the text"
    return "an entity ends inside a word, or no window holds both"
