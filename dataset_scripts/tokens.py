"""Rows from layouts that hold tokens, and no text."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..processing.rows import Entity, entity_at

TREEBANK_BRACKETS = dict(
    zip(["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], "()[]{}", strict=True)
)


class Tokens:
    """Tokens, joined by spaces into a text."""

    def __init__(self, tokens: Sequence[str]) -> None:
        if not isinstance(tokens, list):
            raise TypeError(f"the tokens must be a list, not {tokens!r:.60}.")
        tokens = [TREEBANK_BRACKETS.get(token) or token for token in tokens]
        self.text = " ".join(tokens)
        self.starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))

    def entity(self, first: int, stop: int) -> Entity:
        """The entity from token `first` up to, and without, token `stop`."""
        if not 0 <= first < stop < len(self.starts):
            raise ValueError(f"tokens {first} to {stop} are not among {len(self.starts) - 1}.")
        return entity_at(self.text, self.starts[first], self.starts[stop] - 1)

    def tree(self, heads: Sequence[Any]) -> dict[str, Any]:
        """The `words` and `heads` of a row."""
        if len(heads) != len(self.starts) - 1:
            raise ValueError(f"there are {len(heads)} heads for {len(self.starts) - 1} tokens.")
        ends = zip(self.starts, self.starts[1:], strict=False)
        words = [{"start": start, "end": stop - 1} for start, stop in ends]
        return {"words": words, "heads": [int(head) for head in heads]}
