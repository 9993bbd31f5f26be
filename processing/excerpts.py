"""The sentence that states a triple, with its entities marked."""

from bisect import bisect_right
from html import escape
from itertools import pairwise
from typing import Any

from .rows import Triple
from .windows import sentence_starts
from .words import Span

MAX_CONTEXT = 300  # characters on either side, for text with no full stops
MAX_SHOWN = 200
STYLES = {"head": "background:#ffe08a;color:#000", "tail": "background:#a8e0ff;color:#000"}


class Sentences:
    """Finds the sentences around places in one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.cuts = sorted({0, len(text), *sentence_starts(text)})

    def around(self, head: Span, tail: Span) -> tuple[int, str]:
        """Where the sentences that hold both spans start, and their text."""
        first, last = min(head[0], tail[0]), max(head[1], tail[1])
        start = max(self.cuts[bisect_right(self.cuts, first) - 1], first - MAX_CONTEXT)
        end = min(self.cuts[bisect_right(self.cuts, last - 1)], last + MAX_CONTEXT)
        return start, self.text[start:last] + self.text[last:end].rstrip()


def marked(sentence: str, start: int, head: Span, tail: Span) -> list[tuple[str, str]]:
    """The pieces of a sentence that lies at `start`, each with `head`, `tail` or no role."""
    cuts = sorted({start, *head, *tail, start + len(sentence)})
    inner_first = sorted([(head, "head"), (tail, "tail")], key=lambda s: s[0][1] - s[0][0])
    return [
        (
            sentence[a - start : b - start],
            next((role for span, role in inner_first if span[0] <= a < span[1]), ""),
        )
        for a, b in pairwise(cuts)
    ]


class Triples(list[Triple]):
    """A plain list of one text's triples, which a notebook shows as highlighted text."""

    text = ""

    def _repr_html_(self) -> str:
        sentences, rows = Sentences(self.text), []
        for triple in self[:MAX_SHOWN]:
            spans: Any = [(triple[side]["start"], triple[side]["end"]) for side in ("head", "tail")]
            start, sentence = sentences.around(*spans)
            shown = "".join(
                f'<mark style="{STYLES[role]}">{escape(piece)}</mark>' if role else escape(piece)
                for piece, role in marked(sentence, start, *spans)
            )
            cells = f"{triple['score']:.2f}", f"<b>{escape(triple['relation'])}</b>", shown
            rows.append("".join(f'<td style="text-align:left">{cell}</td>' for cell in cells))
        more = f", of which the first {MAX_SHOWN} are shown" if len(self) > MAX_SHOWN else ""
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table class="tex2jax_ignore">{table}</table><p>{len(self)} triples{more}.</p>'
