import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triplekit.processing.windows import overlapping_windows, sentences
from triplekit.processing.words import split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zoë O'Neill's AT&T", ["Zoë", "O'Neill", "'", "s", "AT&T"]),
        ("3.5, 50,000 and C++.", ["3.5", ",", "50,000", "and", "C++", "."]),
        ("Paris-based (C#)", ["Paris", "-", "based", "(", "C#", ")"]),
        ("在北京abc", ["在", "北", "京", "abc"]),
        ("Zoe\u0308 हिन्दी", ["Zoe\u0308", "हिन्दी"]),
        ("👩\u200d🔬🇵🇱!", ["👩\u200d🔬", "🇵🇱", "!"]),
        ("\ufeffa\xa0b\u200bc\r\nd\x00", ["a", "b", "c", "d"]),
        ("Bright\xadwell", ["Bright\xadwell"]),
    ],
)
def test_words(text, expected):
    assert [text[start:end] for start, end in split_words(text)] == expected


@given(st.text(st.characters() | st.sampled_from(" .'&3aB\n")))
def test_words_hold_every_letter_once_and_sentences_every_word(text):
    spans = split_words(text)
    assert all(a[0] < a[1] <= b[0] for a, b in pairwise(spans))
    covered = {index for start, end in spans for index in range(start, end)}
    assert covered >= {i for i, each in enumerate(text) if unicodedata.category(each)[0] in "LN"}
    assert [index for each in sentences(text, spans) for index in each] == list(range(len(spans)))


def test_sentences_do_not_end_at_initials():
    text = "Dr. J. Quill left. She came back."
    assert sentences(text, split_words(text)) == [range(7), range(7, 11)]


@given(st.lists(st.integers(1, 16), min_size=1, max_size=200), st.integers(16, 60))
def test_windows_fit_and_their_cores_hold_each_word_once(sizes, limit):
    windows = list(overlapping_windows(sizes, limit))
    assert [index for _, core in windows for index in core] == list(range(len(sizes)))
    for window, core in windows:
        assert 0 < sum(sizes[index] for index in window) <= limit
        assert set(core) <= set(window)
    assert (len(windows) == 1) == (sum(sizes) <= limit)


@given(st.integers(0, 299), st.integers(0, 18))
def test_a_stretch_under_half_a_window_lies_in_the_window_of_its_middle(first, width):
    last = min(first + width, 299)
    (window,) = [w for w, core in overlapping_windows([1] * 300, 40) if (first + last) // 2 in core]
    assert first in window and last in window
