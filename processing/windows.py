"""Cutting a text into the stretches that the encoder reads at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import sentencex

from .words import Span, well_formed


def sentences(text: str, words: Sequence[Span]) -> list[range]:
    """The words of each sentence."""
    starts = [start for start, _ in words]
    boundaries = sentencex.get_sentence_boundaries("en", well_formed(text))
    cuts = {bisect_left(starts, boundary["start_index"]) for boundary in boundaries}
    return [range(*ends) for ends in pairwise(sorted(cuts | {0, len(words)}))]


def overlapping_windows(sizes: Sequence[int], limit: int) -> Iterator[tuple[range, range]]:
    """Cover words of `sizes` pieces with windows of at most `limit`, overlapping by half.

    Each window comes with its core. The cores hold each word once, so that a triple is reported
    by one window alone: the one in whose core its middle lies, where it has the most context.
    """
    offsets = [0, *accumulate(sizes)]
    start = core_start = 0
    while (stop := bisect_right(offsets, offsets[start] + limit) - 1) < len(sizes):
        next_start = max((start + stop) // 2, start + 1)
        core_stop = max((next_start + stop) // 2, core_start)
        yield range(start, stop), range(core_start, core_stop)
        start, core_start = next_start, core_stop
    yield range(start, stop), range(core_start, stop)
