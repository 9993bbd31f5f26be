"""CSV and TSV as spreadsheets save them: any separator, titles above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

SEPARATORS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50

# Tab-separated files are often written with no quoting: a cell such as `"Yes," he said.`
_QUOTATION = re.compile(r'(?<![^\t])"[^"\t\r\n]++"[^"\t\r\n][^\t\r\n]*')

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
    above, separator = _find_header(top, is_header)
    if separator is None:
        first = next((line.strip() for line in top if line.strip()), "")
        raise ValueError(f"{name}, line 1: no header with {wanted}. It starts {first!r:.80}.")

    rest: Iterable[str] = chain(top[above:], lines)
    if separator == "\t":
        rest = (_QUOTATION.sub(lambda c: '"' + c[0].replace('"', '""') + '"', n) for n in rest)
    reader = csv.reader(rest, delimiter=separator, strict=True)
    line = above + 1
    try:
        keys = [column_key(cell) for cell in next(reader)]
        line = above + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(keys) :]):
                raise csv.Error(f"{len(cells)} cells under {len(keys)} columns")
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quotation runs on into the next rows")
            if any(cell.strip() for cell in cells) and not _repeats(cells, keys):
                yield line, list(zip(keys, chain(cells, [""] * len(keys)), strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{name}, line {line}: {error}. A cell that holds {separator!r} or a quote must be "
            "in quotes, with its own quotes doubled. The rows from here on are not read."
        ) from None


def _find_header(top: list[str], is_header: Callable[[list[str]], bool]) -> tuple[int, str | None]:
    """How many lines lie above the header, and the separator that gives it the most columns."""
    widths: dict[str, int] = dict.fromkeys(SEPARATORS, 0)  # of the fullest line so far
    for above, line in enumerate(top):
        rows = {
            s: [k for k in map(column_key, next(csv.reader([line], delimiter=s))) if k]
            for s in widths
        }
        for separator, keys in sorted(rows.items(), key=lambda row: -len(row[1])):
            # Under a line that is as full, one telling word is more likely data than a header.
            is_data = 1 < len(keys) <= widths[separator] and any(is_header([key]) for key in keys)
            if is_header(keys) and not is_data:
                return above, separator
            widths[separator] = max(widths[separator], len(keys))
    return 0, None


def _repeats(cells: list[str], keys: list[str]) -> bool:
    """Whether the row is the header again, as where files were joined."""
    return len(keys) > 1 and all(column_key(c) == key for c, key in zip(cells, keys, strict=False))
