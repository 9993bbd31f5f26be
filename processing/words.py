"""Words: the units at which an entity can start and end.

They are found here, not by the tokenizer, so that every encoder gets the same words, and
`Paris, France.` reads exactly as `Paris , France .` does.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from transformers import PreTrainedTokenizerBase

Span = tuple[int, int]

MAX_WORD_PIECES = 16

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_WORD = regex.compile(
    rf"""
    {_LETTER}
    (?: [{_LETTER}\p{{M}}]++
      | (?: [&\u00ad\u200c\u200d\u2060]             # AT&T, and invisible joiners
          | (?<=\d) [.,:] (?=\d)                    # 3.5
          | ['\u2019] (?! (?i:s|d|m|ll|re|ve) \b)   # O'Neill, but not Curie's
        ) {_LETTER}
    )*+
    (?: (?<=\p{{Lu}}) (?:\+\+|\#) (?!{_LETTER}) )?  # C++
    | (?! [\s\p{{Cc}}\p{{Cf}}] ) \X                 # any other visible character, with its marks
    """,
    regex.VERBOSE | regex.VERSION1,
)
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Word(NamedTuple):
    """A word as the model sees it."""

    pieces: tuple[int, ...]
    shape: int


def split_words(text: str, cuts: Iterable[int] = ()) -> list[Span]:
    """The offsets of the words and punctuation marks in `text`. No word crosses a cut."""
    parts = pairwise(sorted({0, *cuts, len(text)}))
    return [match.span() for part in parts for match in _WORD.finditer(text, *part)]


@lru_cache(maxsize=2**17)
def encode_word(tokenizer: PreTrainedTokenizerBase, word: str) -> Word:
    """A word's pieces, of which it has at least one. A very long word is known by its two ends."""
    word = unicodedata.normalize("NFKC", word).translate(_PLAIN_QUOTES)
    # The space makes byte-level tokenizers start a new word.
    pieces = tokenizer.encode(" " + well_formed(word), add_special_tokens=False, verbose=False)
    if len(pieces) > MAX_WORD_PIECES:
        pieces = pieces[: MAX_WORD_PIECES // 2] + pieces[-MAX_WORD_PIECES // 2 :]
    return Word(tuple(pieces or [tokenizer.unk_token_id]), _shape(word))


def well_formed(text: str) -> str:
    """`text` at the same length without lone surrogates, which native libraries refuse."""
    return text.encode(errors="replace").decode()


def _shape(word: str) -> int:
    if word[0].islower():
        return 0
    if word[0].isupper():
        return 2 if len(word) > 1 and word.isupper() else 1
    return 3 if word[0].isdigit() else 4
