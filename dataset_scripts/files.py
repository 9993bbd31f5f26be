"""Reading files, with errors that name the file and the line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

DEFAULT_ENCODING = "utf-8-sig"  # UTF-8, with or without the mark that Windows puts first


def decode(data: bytes, name: object, encoding: str = DEFAULT_ENCODING) -> str:
    """The text of a file's bytes, with its line ends as they are, so that offsets hold."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{name}, line {line}: not {error.encoding} text. Name the file's encoding."
        ) from None


def read_text(path: Path, encoding: str = DEFAULT_ENCODING) -> str:
    """The text of a file."""
    return decode(path.read_bytes(), path, encoding)


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    return _parse(read_text(path), path, 1)


def read_json_lines(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[tuple[int, Any]]:
    """The values in a JSON Lines file, each with its line number."""
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        if line.strip():
            yield number, _parse(line, path, number)


@contextmanager
def record_at(path: Path, place: str) -> Iterator[None]:
    """Report a malformed record as an error that says where it is."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{path}, {place}: the key {error} is missing.") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path}, {place}: {error}") from None


def _parse(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise ValueError(f"{path}, line {line}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise ValueError(f"{path}, line {first_line}: the JSON is nested too deeply.") from None
