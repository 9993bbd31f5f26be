"""Cutting a text into the stretches that the encoder reads at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

import sentencex

from .words import Span, Word, well_formed


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence."""
    boundaries = sentencex.get_sentence_boundaries("en", well_formed(text))
    return [boundary["start_index"] for boundary in boundaries]


def sentences(text: str, words: Sequence[Span]) -> list[range]:
    """The words of each sentence."""
    starts = [start for start, _ in words]
    cuts = {bisect_left(starts, offset) for offset in sentence_starts(text)}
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


def around_entities(
    words: Sequence[Word], bounds: range, entities: Sequence[range], limit: int
) -> Sequence[int]:
    """The words within `bounds` that are nearest to the entities, up to `limit` pieces.

    They are one stretch if that fits. If not, the middle is cut, and never an entity.
    """

    def size(indices: Iterable[int]) -> int:
        return sum(len(words[index].pieces) for index in indices)

    if len(bounds) <= limit and size(bounds) <= limit:
        return bounds
    stretch = range(min(e.start for e in entities), max(e.stop for e in entities))
    cores = [stretch] if len(stretch) <= limit and size(stretch) <= limit else entities
    kept = set(chain.from_iterable(cores))
    if (used := size(kept)) > limit:
        raise ValueError(f"The entities have {used} pieces, and a window has room for {limit}.")
    for step in range(limit):
        for index in (end for core in cores for end in (core.start - 1 - step, core.stop + step)):
            if index in bounds and index not in kept:
                if (used := used + len(words[index].pieces)) > limit:
                    return sorted(kept)
                kept.add(index)
    return sorted(kept)
