"""Time and peak memory at a usual size and at ten times that, each in a process of its own.

    python benchmarks/scale.py extract | stream | load | .csv | .ttl | ...

The time leaves the imports out.
"""

import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SIZES = {"extract": 100_000, "load": 100_000, ".csv": 100_000}  # characters, rows, triples
OTHER_SIZES = 3_000  # sentences to stream, or triples
CHECK_SET = Path(__file__).parent / "check_set" / "validation.jsonl"


def rows() -> Iterator[dict[str, Any]]:
    """Endless rows, each with two triples."""
    for number in count():
        person, city, firm = f"Person{number}", f"City{number % 5000}", f"Firm{number % 40_000}"
        text = f"{person} was born in {city} and works for {firm}."
        head, *tails = (
            {"text": name, "start": text.index(name), "end": text.index(name) + len(name)}
            for name in (person, city, firm)
        )
        pairs = zip(("place of birth", "employer"), tails, strict=True)
        yield {
            "text": text,
            "triples": [{"head": head, "relation": r, "tail": t} for r, t in pairs],
        }


def measure(job: str, size: int, folder: Path) -> float:
    from transformers import pipeline

    from triplekit import load_annotations
    from triplekit_cli import export  # noqa: F401
    from triplekit_cli.main import main

    path = folder / "rows.jsonl"
    if job == "extract":
        extract = pipeline("triple-extraction")
        texts = load_annotations(CHECK_SET)["text"][:]
        text = " ".join(random.Random(0).choices(texts, k=size // 20))[:size]
    else:
        with path.open("w") as file:
            chosen = islice(rows(), size if job in ("load", "stream") else size // 2)
            file.writelines(json.dumps(row) + "\n" for row in chosen)
    verb = "extract" if job == "stream" else "export"
    start = time.perf_counter()
    if job == "extract":
        extract(text)
    elif job == "load":
        load_annotations(path)
    elif main([verb, str(path), "--output", str(folder / f"result{job}")]):
        raise SystemExit(1)
    return time.perf_counter() - start


if len(sys.argv) == 2:
    usual = SIZES.get(sys.argv[1], OTHER_SIZES)
    for each in (usual, 10 * usual):
        subprocess.run([sys.executable, *sys.argv, str(each)], check=True)
else:
    with TemporaryDirectory() as scratch:
        seconds = measure(sys.argv[1], int(sys.argv[2]), Path(scratch))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{sys.argv[1]} {int(sys.argv[2]):,}: {seconds:.1f} s, {peak:.2f} GiB")
