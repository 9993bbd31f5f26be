"""CSV and TSV as spreadsheets save them: any separator, titles above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

SEPARATORS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50

csv.field_size_limit(max(csv.field_size_limit(), 2**30))  # a cell may hold a whole document


def column_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(
    lines: Iterable[str], name: object, is_header: Callable[[list[str]], bool], wanted: str
) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """Each row's line, and its cells under their columns' keys.

    The header is the first line whose keys `is_header` accepts. `wanted` describes it for an error.
    """
    lines = iter(lines)
    top = list(islice(lines, MAX_LINES_ABOVE_HEADER))
    candidates = [
        (above, -len(keys), separator, keys)
        for above, line in enumerate(top)
        for separator in SEPARATORS
        if is_header(keys := [column_key(cell) for cell in line.split(separator)])
    ]
    if not candidates:
        first = next((line.strip() for line in top if line.strip()), "")
        raise ValueError(f"{name}, line 1: no header with {wanted}. It starts {first!r:.80}.")
    above, _, separator, _ = min(candidates)

    reader = csv.reader(chain(top[above:], lines), delimiter=separator, strict=True)
    line = above + 1
    try:
        keys = [column_key(cell) for cell in next(reader)]
        line = above + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(keys) :]):
                raise csv.Error(f"{len(cells)} cells under {len(keys)} columns")
            if any(cell.strip() for cell in cells) and not _repeats(cells, keys):
                yield line, list(zip(keys, chain(cells, [""] * len(keys)), strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{name}, line {line}: {error}. A cell that holds {separator!r} or a quote must be "
            "in quotes, with its own quotes doubled."
        ) from None


def _repeats(cells: list[str], keys: list[str]) -> bool:
    """Whether the row is the header again, as where files were joined."""
    return len(keys) > 1 and all(column_key(c) == key for c, key in zip(cells, keys, strict=False))
