"""Unlabelled documents, streamed from files and folders."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import DEFAULT_ENCODING, open_text, parse_records, read_lines, read_text, record_at
from .sources import files_in
from .tables import column_key, read_table

TEXTS, MARKDOWN = (".txt", ".text"), (".md", ".markdown")
TABLES, JSON_LINES = (".csv", ".tsv"), (".jsonl", ".ndjson")
MAX_DOCUMENT_CHARACTERS = 100_000_000
DEFAULT_ID = "id"

Row = dict[str, Any]

_MARKUP = re.compile(
    r"""
    \A---\r?\n (?s:.{0,5000}?) \n---  # front matter
    | ^[ \t]* (```|~~~) [^`\n]*\n (?s:.*?) (?:^[ \t]*\1|\Z)  # code
    | (?<!`) <!-- (?s:.{0,5000}?) -->
    | </?[A-Za-z][^<>\n]{0,500}>
    | !\[ [^\[\]\n]* \] \( [^\s)]{0,2000} \)  # an image
    | \] \( [^\s)]{0,2000} \)?\)      # a link's target
    | [\[\]*`] | (?<!\w)_+ | _+(?!\w)
    """,
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"^#{1,6}[ \t][^\r\n]*", re.MULTILINE)
_ITEM = re.compile(r"^[ \t]*(?:[-+*>|]|\d+[.)])[ \t]", re.MULTILINE)


@dataclass
class DocumentReader:
    """Gives a row with an `id` and a `text` for each document.

    Args:
        on_error: Is told of a file that cannot be read. The other files are still read.
        text_column: The column or key that holds the text in CSV and JSON Lines.
        id_column: The one that holds the id. Without one, the id is the file and the line.
        by_line: Whether each line of a text file is a document.
        json_rows: Whether such a line is a JSON row if it starts like one.
    """

    on_error: Callable[[Exception], None]
    text_column: str = "text"
    id_column: str = DEFAULT_ID
    encoding: str = DEFAULT_ENCODING
    by_line: bool = False
    json_rows: bool = False

    def __call__(self, files: Iterable[str]) -> Iterator[Row]:
        for name in files:
            try:
                yield from self._read(name)
            except (OSError, ValueError) as error:
                self.on_error(error)

    def _read(self, name: str) -> Iterator[Row]:
        suffix = Path(name).suffix.lower()
        if suffix == ".json":
            records = parse_records(read_text(Path(name), self.encoding), name)
            yield from (self._row(record, name, number) for number, record in records)
            return
        with open_text(name, self.encoding) as stream:
            lines = read_lines(stream, name)
            if suffix in TABLES:
                yield from self._table(lines, name)
            elif suffix in JSON_LINES:
                yield from self._json_lines(lines, name)
            elif self.by_line:
                for number, line in lines:
                    if self.json_rows and line.startswith('{"'):
                        yield from self._json_lines([(number, line)], name)
                    else:
                        yield {"id": f"{name}:{number}", "text": line.rstrip("\r\n")}
            else:
                yield {"id": name, "text": _whole(lines, name)}

    def _table(self, lines: Iterable[tuple[int, str]], name: str) -> Iterator[Row]:
        text, key = column_key(self.text_column), column_key(self.id_column)
        wanted = f"the column {self.text_column!r}: name yours with --text-column"
        contents = (line for _, line in lines)
        for number, row in read_table(contents, name, lambda keys: text in keys, wanted):
            cells = dict(row)
            if key not in cells and self.id_column != DEFAULT_ID:
                raise ValueError(f"{name} has no column {self.id_column!r}.")
            yield {"id": cells.get(key) or f"{name}:{number}", "text": cells[text]}

    def _json_lines(self, lines: Iterable[tuple[int, str]], name: str) -> Iterator[Row]:
        for number, line in lines:
            try:
                yield from [self._row(r, name, n) for n, r in parse_records(line, name, number)]
            except ValueError as error:  # the next line does not depend on this one
                self.on_error(error)

    def _row(self, record: Mapping[str, Any], name: str, number: int) -> Row:
        with record_at(name, number):
            if not isinstance(text := record[self.text_column], str):
                raise TypeError(f"{self.text_column!r} is {json.dumps(text):.60}, and no text.")
            given = (
                record.get(DEFAULT_ID) if self.id_column == DEFAULT_ID else record[self.id_column]
            )
        extras = {key: record[key] for key in ("entities", "words", "heads") if key in record}
        return {"id": f"{name}:{number}" if given is None else given, "text": text, **extras}


def list_documents(paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """The files to read, and the files in folders that are of no kind that holds text."""
    files: list[str] = []
    others: list[str] = []
    for path in paths:
        if Path(path).is_dir():
            for file in files_in(Path(path)):
                known = file.suffix.lower() in (*TEXTS, *MARKDOWN, *TABLES, *JSON_LINES)
                (files if known else others).append(str(file))
        else:
            files.append(path)
    return files, others


def prose(row: Mapping[str, Any]) -> str:
    """The row's text for the model. Markdown's marks are blanked, so that offsets still hold."""
    text = row["text"]
    if not str(row.get("id")).lower().endswith(MARKDOWN):
        return text
    text = _ITEM.sub(lambda mark: "\n" * len(mark[0]), text)  # an item starts a new sentence
    text = _MARKUP.sub(lambda mark: re.sub(r"\S", " ", mark[0]), text)
    return _HEADING.sub(lambda heading: " " * len(heading[0]), text)


def _whole(lines: Iterable[tuple[int, str]], name: str) -> str:
    parts, size = [], 0
    for number, line in lines:
        if "\0" in line:
            raise ValueError(f"{name}, line {number}: not text, or in another encoding.")
        if (size := size + len(line)) > MAX_DOCUMENT_CHARACTERS:
            raise ValueError(
                f"{name} has over {MAX_DOCUMENT_CHARACTERS:,} characters: use --lines."
            )
        parts.append(line)
    return "".join(parts)
