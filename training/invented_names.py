"""Rows with invented names, which show how much of a model's score is memory."""

import calendar
import random
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import regex

from ..processing.rows import Entity, entity_at

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LOWER_CASE = regex.compile(r"(?<!\S)\p{Ll}++(?![.@]\w)")  # and no part of an address
_CALENDAR = {name.lower() for name in (*calendar.month_name, *calendar.day_name)}
_ONSETS = ["b", "br", "d", "dr", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v"]
_ENDINGS = ["", "n", "l", "r", "s", "th", "ck", "nd"]


def replace_names(
    rows: Sequence[Mapping[str, Any]], is_name: Callable[[str], bool] = bool
) -> list[dict[str, Any]]:
    """Replace the capitalised words of the entities that `is_name` accepts, throughout each row.

    A word that the rows also hold in lower case, such as `University`, is no name and stays.
    So do months and weekdays.
    """
    common = {word for row in rows for word in _LOWER_CASE.findall(row["text"])} | _CALENDAR
    generator = random.Random(0)
    replaced = []
    for row in rows:
        names = (entity["text"] for entity in _entities(row) if is_name(entity["text"]))
        words = dict.fromkeys(word for name in names for word in _WORD.findall(name))
        invented = {
            word: _invent(generator, like=word)
            for word in words
            if len(word) > 1 and word[0].isupper() and word.lower() not in common
        }
        replaced.append(_rewritten(row, invented))
    return replaced


def _entities(row: Mapping[str, Any]) -> list[Entity]:
    if "triples" in row:
        return [triple[side] for triple in row["triples"] for side in ("head", "tail")]
    return row["entities"]


def _invent(generator: random.Random, like: str) -> str:
    syllables = (generator.choice(_ONSETS) + generator.choice("aeiou") for _ in range(2))
    name = "".join(syllables) + generator.choice(_ENDINGS)
    return name[: len(like)].upper() if like.isupper() else name.capitalize()


def _rewritten(row: Mapping[str, Any], invented: Mapping[str, str]) -> dict[str, Any]:
    def rewrite(text: str) -> str:
        return _WORD.sub(lambda word: invented.get(word[0], word[0]), text)

    text = rewrite(row["text"])
    changed = [word for word in _WORD.finditer(row["text"]) if word[0] in invented]
    ends = [word.end() for word in changed]
    shifts = list(
        accumulate((len(invented[word[0]]) - len(word[0]) for word in changed), initial=0)
    )

    def moved(span: Mapping[str, Any]) -> Any:
        if span["start"] is None:
            return {**span, "text": rewrite(span["text"])}
        start, end = (span[n] + shifts[bisect_right(ends, span[n])] for n in ("start", "end"))
        return entity_at(text, min(start, end), end)

    new = {**row, "text": text}
    if "triples" in row:
        new["triples"] = [t | {s: moved(t[s]) for s in ("head", "tail")} for t in row["triples"]]
    return new | {
        name: list(map(moved, row[name])) for name in ("entities", "words") if row.get(name)
    }
