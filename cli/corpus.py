"""Running a pipeline over any number of documents: streamed, shared out, in order, resumable."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from os.path import samestat
from pathlib import Path
from typing import IO, Any

from accelerate.utils import gather_object
from tqdm import tqdm

from triplekit.dataset_scripts.documents import DocumentReader, Row, list_documents

from .messages import report
from .models import processes

CHUNK_CHARACTERS = 200_000  # for each process
LEAST_ROW_CHARACTERS = 50
DECIDING = "model backend threshold relations top_k all_pairs graph parser"

Annotate = Callable[[list[Row]], list[Row]]


def run_corpus(args: Namespace, load: Callable[[], Annotate], **reading: bool) -> int:
    """Write a row for each document. Return 1 if some could not be read, and else 0."""
    state, failures = processes(), 0

    def fail(error: Exception) -> None:
        nonlocal failures
        failures += 1
        if state.is_main_process:
            report(error)

    files = _files(args, state.is_main_process)
    if state.num_processes > 1 and "-" in files:
        raise ValueError("Several processes cannot share standard input. Name files.")
    rows = DocumentReader(fail, args.text_column, args.id_column, args.encoding, **reading)(files)
    written = _written(args)
    annotate = load()
    done, size = _skip(rows, written, args.output)
    state.wait_for_everyone()

    progress = tqdm(unit=" documents", initial=done, delay=2, disable=not state.is_main_process)
    with progress, _output(args, size, state.is_main_process) as output:
        for chunk in _chunks(rows, CHUNK_CHARACTERS * state.num_processes):
            with state.split_between_processes(chunk) as share:
                results = gather_object(annotate(share))
            for result in results:
                if "error" in result:
                    fail(ValueError(f"{result['id']}: {result['error']}"))
                if output:
                    output.write(json_line(result))
            if output:
                output.flush()
            progress.update(len(chunk))
    return 1 if failures else 0


def json_line(row: Any) -> bytes:
    """A row as a line of UTF-8, whatever the terminal's encoding."""
    return json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _files(args: Namespace, speaks: bool) -> list[str]:
    files, others = list_documents(args.files or ["-"])
    if args.output:
        if any(Path(name).resolve() == args.output.resolve() for name in args.files):
            raise ValueError(f"{args.output} cannot be both input and output.")
        own = args.output.resolve(), _settings_file(args.output).resolve()
        files, others = (
            [n for n in each if Path(n).resolve() not in own] for each in (files, others)
        )
    with suppress(OSError):  # `extract . > rows.jsonl` must not read what it writes
        redirected = os.fstat(sys.stdout.fileno())
        files = [
            n for n in files if not (Path(n).is_file() and samestat(Path(n).stat(), redirected))
        ]
    if not any(name == "-" or Path(name).exists() for name in files):
        if files:
            raise FileNotFoundError(f"{files[0]}: No such file or directory")
        raise ValueError(f"{args.files[0]} holds no text, Markdown, CSV or JSON Lines file.")
    if others and speaks:
        print(
            f"{len(others)} files of other kinds are not read, such as {others[0]}.",
            file=sys.stderr,
        )
    if "-" in files and sys.stdin.isatty():
        print("Type your text, and end it with Ctrl-D.", file=sys.stderr)
    return files


def _written(args: Namespace) -> Iterable[bytes]:
    """The lines of the earlier run that this one continues."""
    if args.resume and not args.output:
        raise ValueError("--resume needs --output.")
    if not args.output or args.overwrite or not args.output.is_file():
        return []
    if not args.resume:
        raise ValueError(f"{args.output} exists. Add --resume or --overwrite.")
    settings = _settings_file(args.output)
    if settings.exists() and settings.read_bytes() not in (b"", _settings(args)):
        raise ValueError(f"{args.output} was begun with other options: see {settings}.")
    return _lines(args.output)


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from (line for line in file if line.endswith(b"\n"))  # a kill may cut the last


def _skip(rows: Iterator[Row], written: Iterable[bytes], output: Path) -> tuple[int, int]:
    """Move `rows` past those that are written, and return their number and their bytes."""
    count = size = 0
    for count, line in enumerate(written, start=1):
        row = next(rows, None)
        if row is None or not line.startswith(json_line({k: row[k] for k in ("id", "text")})[:-2]):
            raise ValueError(f"{output}, line {count}: the input has changed. Use --overwrite.")
        size += len(line)
    return count, size


@contextmanager
def _output(args: Namespace, size: int, writes: bool) -> Iterator[IO[bytes] | None]:
    """Where rows go. Until the run is done, a file beside it holds the run's options."""
    if not writes or not args.output:
        yield sys.stdout.buffer if writes else None
        return
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("ab") as file:
        file.truncate(size)
        _settings_file(args.output).write_bytes(_settings(args))
        yield file
    _settings_file(args.output).unlink()


def _settings_file(output: Path) -> Path:
    return output.with_name(f"{output.name}.unfinished")


def _settings(args: Namespace) -> bytes:
    return json_line({name: vars(args).get(name) for name in DECIDING.split()})


def _chunks(rows: Iterable[Row], characters: int) -> Iterator[list[Row]]:
    chunk, size = [], 0
    for row in rows:
        chunk.append(row)
        if (size := size + max(len(row["text"]), LEAST_ROW_CHARACTERS)) >= characters:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
