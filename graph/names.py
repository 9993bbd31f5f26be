"""Which mentions name the same thing. Where that would be a guess, they stay apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

import regex

# A first word that makes another thing of the rest: New York is not York.
QUALIFIERS = frozenset(
    """
    new old north south east west northern southern eastern western central upper lower greater
    little great port fort lake mount cape saint san santa air bank hotel radio royal real club
    """.split()  # noqa: SIM905
)
LEGAL_FORMS = frozenset(
    ["inc", "ltd", "llc", "plc", "corp", "corporation", "gmbh", "ag", "limited"]
)

_NAME_WORD = r"\p{Lu}(?:\.|[\p{Ll}\p{M}]|['\u2019]\p{Lu})[\p{L}\p{M}'\u2019-]*"
_FULL_NAME = regex.compile(rf"{_NAME_WORD}(?: {_NAME_WORD}){{1,3}}")
_TWO_NAME_WORDS = regex.compile(r"\b(\p{Lu}[\p{L}\p{M}-]*+)\s++(?=(\p{Lu}[\p{L}\p{M}-]*))")
_NO_FIRST_NAMES = frozenset(
    """
    a an the in on at by for from with to of as and but or when while after before since then
    later today yesterday however although because if dr prof professor
    """.split()  # noqa: SIM905
)


def tidy(mention: str) -> str:
    """A mention as a node's name: on one line, with no control characters."""
    return " ".join(re.sub("[\0-\x1f\x7f\ufffe\uffff]", " ", mention).split())


@lru_cache(maxsize=2**16)
def normalise(mention: str) -> str:
    """What two spellings of one name share, whatever their case, quotes and spacing."""
    text = tidy(unicodedata.normalize("NFKC", mention)).casefold().replace("\u2019", "'")
    return re.sub(r" ?([^\w ]) ?", r"\1", text)


def long_forms(
    text: str,
    first_seen: Mapping[str, int],
    related: Collection[frozenset[str]],
    not_people: Collection[str],
) -> dict[str, str]:
    """The long form of each short one in a document, such as `Marie Curie` for `Curie`.

    Args:
        text: The document.
        first_seen: Its entities' names, and the offset of the first mention of each.
        related: The pairs of names that a triple joins, which are therefore two things.
        not_people: The names that a relation shows to be places or organisations.
    """
    fitting = defaultdict(list)
    for name in first_seen:
        if (short := _short_form(name)) in first_seen:
            fitting[short].append(name)
    if not fitting:
        return {}

    # The text may hold a Pierre Curie who is in no triple.
    preceding = defaultdict(set)
    for before, word in _TWO_NAME_WORDS.findall(text):
        if before.lower() not in _NO_FIRST_NAMES:
            preceding[word].add(before)
    return {
        short: long
        for short, (long, *rivals) in fitting.items()
        if not rivals
        and first_seen[long] < first_seen[short]
        and preceding[short] <= set(long.split())
        and frozenset((short, long)) not in related
        and (long.startswith(short) or not (short in not_people or long in not_people))
    }


def _short_form(name: str) -> str:
    """A person's last name, a company's name without its legal form, or nothing."""
    start, _, last = name.rpartition(" ")
    if last.rstrip(".").lower() in LEGAL_FORMS:
        return start.rstrip(" ,")
    is_full = _FULL_NAME.fullmatch(name) and name.partition(" ")[0].lower() not in QUALIFIERS
    return last if is_full else ""
