"""Users' own labelled files, in any of the layouts."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from datasets import Dataset

from .conversion import CONVERSIONS, place_entities
from .features import as_dataset
from .files import DEFAULT_ENCODING, read_text, record_at
from .layouts.catalogue import LAYOUTS, recognise
from .sources import files_at

logger = logging.getLogger(__name__)

DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".ann")


@dataclass
class Annotations:
    """Rows that each know their `source`, and what could not become part of a row."""

    task: str | None
    rows: list[dict[str, Any]] = field(default_factory=list)
    layouts: set[str] = field(default_factory=set)
    notes: dict[str, tuple[int, str]] = field(default_factory=dict)

    def note(self, source: object, reason: str) -> None:
        """Count something that is left out or read by a rule."""
        count, first = self.notes.get(reason, (0, str(source)))
        self.notes[reason] = count + 1, first

    def report(self) -> list[str]:
        """A line for each kind of note."""
        return [f"{n} {reason} (first: {first})." for reason, (n, first) in self.notes.items()]


def load_annotations(
    path: str | PathLike[str],
    task: str | None = None,
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Dataset:
    """Read labelled rows. A malformed record is an error, and what is left out is logged.

    Args:
        path: A file, a folder or a ZIP archive.
        task: `"triple-extraction"` or `"relation-classification"`. By default the first, unless
            the file holds the project's own classification rows, or is a table of tagged texts.
        format: One of `LAYOUTS`. By default it is recognised.
        encoding: The encoding of the files.
    """
    annotations = read_annotations(path, task, format, encoding)
    for line in annotations.report():
        logger.warning(line)
    return as_dataset(annotations.rows)


def read_annotations(
    path: str | PathLike[str],
    task: str | None = None,
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Annotations:
    """What `load_annotations` reads, with where each row came from."""
    format = format and format.lower().replace("-", "_").replace(" ", "_")
    for what, given, known in (("task", task, CONVERSIONS), ("format", format, LAYOUTS)):
        if given is not None and given not in known:
            raise ValueError(f"Unknown {what} {given!r}. Choose from {', '.join(known)}.")
    path, result = Path(path).expanduser(), Annotations(task)
    by_text: dict[str, dict[str, Any]] = {}
    with files_at(path) as files:
        for file in files if files == [path] else _data_files(files, result):
            content = read_text(file, encoding)
            if content.strip() or file.suffix.lower() == ".ann":
                name = format or recognise(file, content)
                result.layouts.add(name)
                for row in _read_file(file, content, name, encoding, result):
                    _add(row, result, by_text if LAYOUTS[name].repeats_texts else {})
    if not result.rows:
        raise ValueError(" ".join([f"{path} holds no labelled rows.", *result.report()]))
    return result


def _data_files(files: list[Any], result: Annotations) -> Iterator[Any]:
    """The files of a folder or an archive that hold labels."""
    brat = {str(file)[:-4] for file in files if file.suffix.lower() == ".ann"}
    for file in files:
        suffix = file.suffix.lower()
        if suffix == ".txt" and brat:
            if str(file)[:-4] not in brat:
                result.note(file, "texts with no .ann file are not read")
        elif suffix in DATA_SUFFIXES:
            yield file
        else:
            result.note(file, "files of other kinds are not read")


def _read_file(
    file: Any, content: str, name: str, encoding: str, result: Annotations
) -> Iterator[dict[str, Any]]:
    layout = LAYOUTS[name]
    for line, record in layout.records(file, content, encoding):
        source = f"{file}, line {line}"
        note = partial(result.note, source)
        with record_at(file, line):
            for row in layout.read(record, note):
                if result.task is None:
                    own = "label" in row and not layout.nulls
                    result.task = "relation-classification" if own else "triple-extraction"
                place_entities(row, note)
                for converted in CONVERSIONS[result.task](row, layout.nulls, note):
                    yield converted | {"source": source}


def _add(row: dict[str, Any], result: Annotations, by_text: dict[str, Any]) -> None:
    """Add the row, or its triples to the row that already has its text."""
    if "triples" not in row or (known := by_text.setdefault(row["text"], row)) is row:
        result.rows.append(row)
        return
    for triple in row["triples"]:
        if triple in known["triples"]:
            result.note(row["source"], "triples that repeat an earlier one are read once")
        else:
            known["triples"].append(triple)
