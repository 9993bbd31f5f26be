"""`triplekit extract`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import tee
from pathlib import Path

from triplekit.dataset_scripts.files import decode

from .loading import load_pipeline


def run(args: Namespace) -> None:
    """Print a row for each file, or for each line."""
    names = args.files or ["-"]
    for name in names:
        if name != "-":
            Path(name).stat()  # a missing file is reported before any work is done
    extract = load_pipeline(
        args, "triple-extraction", threshold=args.threshold, relations=args.relations
    )
    rows, texts = tee(_rows(names, args.lines, args.encoding))
    for row, triples in zip(rows, extract(texts), strict=True):
        line = json.dumps(row | {"triples": triples}, ensure_ascii=False)
        sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")
    sys.stdout.flush()


def _rows(names: list[str], by_line: bool, encoding: str) -> Iterator[dict[str, str]]:
    for name in names:
        if name == "-" and sys.stdin.isatty():
            print("Type your text, and end it with Ctrl-D.", file=sys.stderr)
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        text = decode(data, "standard input" if name == "-" else name, encoding)
        if by_line:
            for number, line in enumerate(text.removesuffix("\n").split("\n"), start=1):
                yield {"id": f"{name}:{number}", "text": line.removesuffix("\r")}
        else:
            yield {"id": name, "text": text}
