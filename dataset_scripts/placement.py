"""Finding entities in their text, for layouts that give them as bare strings."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, product

from ..processing.rows import Entity, Triple, entity_at
from ..processing.words import Span, split_words


def place_triples(
    text: str, triples: Sequence[Sequence[str]], loosely: bool = False
) -> list[Triple]:
    """Give offsets to (head, relation, tail) strings.

    Whole words win over parts of words, and a mention that stands alone over one inside a longer
    entity. Of the rest, the closest pair is taken. An entity that the text lacks gets no offsets.
    Placed `loosely`, a name may differ from the text in accents and case, if it must.
    """
    if not triples:
        return []
    boundaries = set(chain.from_iterable(split_words(text)))
    names = {name for head, _, tail in triples for name in (head, tail)}
    mentions = {}
    for name in names:
        exact = _occurrences(text, name)
        whole = list(filter(boundaries.issuperset, exact))
        if loosely and not whole:
            whole = list(filter(boundaries.issuperset, _folded_occurrences(text, name)))
        mentions[name] = whole or exact
    longer = {name: [other for other in names if name in other != name] for name in names}
    candidates: dict[str, Sequence[Span | None]] = {
        name: _standing_alone(spans, [span for other in longer[name] for span in mentions[other]])
        for name, spans in mentions.items()
    }

    def entity(name: str, span: Span | None) -> Entity:
        return entity_at(text, *span) if span else {"text": name, "start": None, "end": None}

    placed: list[Triple] = []
    for head, relation, tail in triples:
        pairs = product(candidates[head] or [None], candidates[tail] or [None])
        head_span, tail_span = min(pairs, key=lambda pair: _gap(*pair))
        placed.append(
            {"head": entity(head, head_span), "relation": relation, "tail": entity(tail, tail_span)}
        )
    return placed


def place_name(text: str, name: str) -> Entity:
    """The first mention of one name, by the same rules."""
    return place_triples(text, [(name, "", name)], loosely=True)[0]["head"]


def fold(text: str) -> str:
    """The text without accents and case."""
    return "".join(map(_folded, text))


@cache
def _folded(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _occurrences(text: str, name: str) -> list[Span]:
    spans, start = [], -1
    while name and (start := text.find(name, start + 1)) >= 0:
        spans.append((start, start + len(name)))
    return spans


def _folded_occurrences(text: str, name: str) -> list[Span]:
    origins = [index for index, character in enumerate(text) for _ in _folded(character)]
    origins.append(len(text))
    return [(origins[a], origins[b]) for a, b in _occurrences(fold(text), fold(name.strip()))]


def _standing_alone(spans: list[Span], longer: list[Span]) -> list[Span]:
    alone = [span for span in spans if not any(a <= span[0] and span[1] <= b for a, b in longer)]
    return alone or spans


def _gap(head: Span | None, tail: Span | None) -> int:
    return max(head[0], tail[0]) - min(head[1], tail[1]) if head and tail else 0
