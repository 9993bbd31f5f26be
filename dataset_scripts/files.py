"""Reading files, with errors that name the file and the line, and replacing them safely."""

import ast
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any
from uuid import uuid4

DEFAULT_ENCODING = "utf-8-sig"  # UTF-8, with or without the mark that Windows puts first
MAX_FILE_BYTES = 2**31

_GAP = re.compile(r"[\s,\ufeff]*")
_LITERAL_LINE = re.compile(r"\{\s*'[^\r\n]*")


def read_text(path: Any, encoding: str = DEFAULT_ENCODING) -> str:
    """The text of a file, or of a member of an archive, with its line ends as they are."""
    if isinstance(path, Path):
        check_size(path, path.stat().st_size)
    try:
        return path.read_bytes().decode(encoding)
    except UnicodeDecodeError as error:
        raise _undecodable(path, 0, error) from None


def open_text(name: str, encoding: str = DEFAULT_ENCODING) -> TextIOWrapper:
    """A file to stream, with its line ends as they are. `-` is standard input."""
    data = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    return TextIOWrapper(data, encoding, newline="")


def read_lines(stream: Iterable[str], name: object) -> Iterator[tuple[int, str]]:
    """The numbered lines of an open text file, which may be of any size."""
    number = 0
    try:
        for number, line in enumerate(stream, start=1):
            yield number, line
    except UnicodeDecodeError as error:
        raise _undecodable(name, number, error) from None


def check_size(name: object, size: int) -> None:
    """Refuse what is too large to read at once."""
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**30
        raise ValueError(f"{name} holds {size / 2**30:.1f} GiB, over the limit of {limit} GiB.")


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    return _value_at(read_text(path), 0, path, 1)[0]


def read_records(path: Path, convert: Callable[[Any], Any]) -> list[Any]:
    """What `convert` makes of each record in a JSON or JSON Lines file."""
    rows = []
    for line, record in parse_records(read_text(path), path):
        with record_at(path, line):
            rows.append(convert(record))
    return rows


def parse_records(text: str, name: object, line: int = 1) -> Iterator[tuple[int, Any]]:
    """The objects in a JSON list, JSON Lines or lines of Python literals, with their lines."""
    counted, end, in_list = 0, 0, False
    while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        if text[start] == ("]" if in_list else "["):
            in_list, end = not in_list, start + 1
            continue
        record, end = _value_at(text, start, name, line)
        if not isinstance(record, dict):
            raise ValueError(
                f"{name}, line {line}: a record must be an object, not {record!r:.60}."
            )
        yield line, record
    if in_list:
        raise ValueError(f"{name}, line {line}: the file ends before its list does.")


@contextmanager
def record_at(name: object, line: int) -> Iterator[None]:
    """Report a malformed record as an error that says where it is."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{name}, line {line}: the key {error} is missing.") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{name}, line {line}: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _value_at(text: str, start: int, name: object, line: int) -> tuple[Any, int]:
    """The value that starts at `start`, which is on `line`, and where it ends."""
    try:
        if literal := _LITERAL_LINE.match(text, start):
            return ast.literal_eval(literal[0].rstrip(", ")), literal.end()
        return json.JSONDecoder().raw_decode(text, start)
    except json.JSONDecodeError as error:
        line += text.count("\n", start, len(text[: error.pos].rstrip()))
        raise ValueError(f"{name}, line {line}: not valid JSON ({error.msg}).") from None
    except RecursionError, MemoryError:
        raise ValueError(f"{name}, line {line}: the record is nested too deeply.") from None
    except SyntaxError, TypeError, ValueError:
        raise ValueError(f"{name}, line {line}: neither JSON nor a Python literal.") from None


def _undecodable(name: object, lines_before: int, error: UnicodeDecodeError) -> ValueError:
    line = lines_before + error.object.count(b"\n", 0, error.start) + 1
    return ValueError(f"{name}, line {line}: not {error.encoding} text. Name the file's encoding.")
