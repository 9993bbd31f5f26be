"""Finding entities in their text, for layouts that give them as bare strings."""

from collections.abc import Sequence
from itertools import chain, product

from ..processing.rows import Entity, Triple, entity_at
from ..processing.words import Span, split_words


def place_triples(text: str, triples: Sequence[Sequence[str]]) -> list[Triple]:
    """Give offsets to (head, relation, tail) strings.

    Whole words win over parts of words, and a mention that stands alone over one inside a longer
    entity. Of the rest, the closest pair is taken. An entity that the text lacks gets no offsets.
    """
    boundaries = set(chain.from_iterable(split_words(text)))
    names = {name for head, _, tail in triples for name in (head, tail)}
    mentions = {name: _occurrences(text, name) for name in names}
    for name, spans in mentions.items():
        mentions[name] = [span for span in spans if boundaries.issuperset(span)] or spans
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


def _occurrences(text: str, name: str) -> list[Span]:
    spans, start = [], -1
    while name and (start := text.find(name, start + 1)) >= 0:
        spans.append((start, start + len(name)))
    return spans


def _standing_alone(spans: list[Span], longer: list[Span]) -> list[Span]:
    alone = [span for span in spans if not any(a <= span[0] and span[1] <= b for a, b in longer)]
    return alone or spans


def _gap(head: Span | None, tail: Span | None) -> int:
    return max(head[0], tail[0]) - min(head[1], tail[1]) if head and tail else 0
