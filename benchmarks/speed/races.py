"""Time triplekit beside the bare encoder and its peers, on the CPU. `make bench` runs this.

The contenders of a race take turns on the same inputs, and each is given its median time.
`OMP_NUM_THREADS` sets the threads of all.
"""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import contenders as ours
import torch
from contenders import Run

from triplekit import load_benchmark
from triplekit.pipelines.base import BACKENDS

EXTRACTION, CLASSIFICATION = "triple-extraction", "relation-classification"
BUILD = Path("build")
STARTERS_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SAMPLE, TRIPLES_PER_SENTENCE, SHORT_SENTENCES = 128, 2, 16

Race = tuple[str, list[Any], dict[str, Run]]  # its title, inputs and contenders


def extraction(encoder: str, rows: list[Any], labels: list[str]) -> Iterator[Race]:
    sample, triples = [row["text"] for row in rows[-SAMPLE:]], SAMPLE * TRIPLES_PER_SENTENCE
    rows, bare = rows[:-SAMPLE], ours.bare_encoder(encoder)
    many = [f"{label} {number}" for label, number in product(labels, range(9))]
    few_folder, many_folder = folder_of(encoder, "few"), folder_of(encoder, "many")
    extract = ours.save_model(EXTRACTION, encoder, labels, few_folder)
    for names, folder in ((labels, few_folder), (many, many_folder)):
        extract.model = extract.model.adapted(names)
        extract.processor.labels = names
        ours.steer(extract, sample, triples)
        extract.save_pretrained(folder)

    backends = {name: ours.through_pipeline(EXTRACTION, few_folder, name) for name in BACKENDS}
    words = [label.rpartition("/")[2].replace("_", " ") for label in labels]
    settings = encoder, words, sample, triples
    others = {
        "torch, bf16": ours.through_pipeline(EXTRACTION, few_folder, dtype=torch.bfloat16),
        "torch, 216 relations": ours.through_pipeline(EXTRACTION, many_folder),
        "torch, one long document": lambda rows: backends["torch"](["\n\n".join(texts(rows))]),
        "torch, model with processor": ours.through_model(EXTRACTION, few_folder),
        "GLiNER": peer("gliner", *settings),
        "GLiNER, compressed labels": peer("gliner", *settings, True),
        "GLiNER2": peer("gliner2", *settings),
        "table filling": peer("table_filling", *settings),
        "table filling, 216 relations": peer("table_filling", encoder, many, sample, triples),
    }
    if encoder == STARTERS_ENCODER:
        others |= {f"starter, {b}": ours.through_pipeline(EXTRACTION, None, b) for b in BACKENDS}
    yield "extraction", rows, {"bare encoder": bare} | backends | others
    yield one_at_a_time("extraction", rows, {"bare encoder": bare} | backends)


def classification(encoder: str, rows: list[Any], labels: list[str]) -> Iterator[Race]:
    ours.save_model(CLASSIFICATION, encoder, labels, folder := folder_of(encoder, "classifier"))
    runs = {"bare encoder": ours.bare_encoder(encoder)}
    runs |= {name: ours.through_pipeline(CLASSIFICATION, folder, name) for name in BACKENDS}
    runs["torch, model with processor"] = ours.through_model(CLASSIFICATION, folder)
    runs["torch, bf16"] = ours.through_pipeline(CLASSIFICATION, folder, dtype=torch.bfloat16)
    runs["OpenNRE"] = peer("opennre", encoder, labels)
    yield "classification", rows, runs
    yield one_at_a_time("classification", rows, runs)


def training(task: str, encoder: str, rows: list[Any], labels: list[str]) -> Race:
    ours.save_model(task, encoder, labels, folder := folder_of(encoder, f"training-{task}"))
    runs = {"bare encoder": ours.bare_training(encoder)}
    return f"training, {task}", rows, runs | {"trainer": ours.through_trainer(task, folder, rows)}


def start(encoder: str) -> Race:
    """From a new process to the first result."""
    folders = [str(folder_of(encoder, name)) for name in ("few", "classifier")]
    first = "from transformers import pipeline; pipeline({!r}, {!r}, device='cpu')(input())".format
    commands = {
        "stock pipeline": ["-c", first("feature-extraction", encoder)],
        "extraction pipeline": ["-c", "import triplekit; " + first(EXTRACTION, folders[0])],
        "classification pipeline": ["-c", "import triplekit; " + first(CLASSIFICATION, folders[1])],
        "triplekit extract": ["-m", "triplekit", "extract", "--model", folders[0]],
        "triplekit classify": ["-m", "triplekit", "classify", "--model", folders[1]],
    }
    line = "<e1>Ash</e1> is caused by <e2>fire</e2>."
    return "start", [line], {name: process(words) for name, words in commands.items()}


def one_at_a_time(title: str, rows: list[Any], runs: dict[str, Run]) -> Race:
    def singly(run: Run) -> Run:
        return lambda rows: sum(run([row]) for row in rows)

    shortest = sorted(rows, key=lambda row: len(row["text"]))[:SHORT_SENTENCES]
    return f"{title}, one short sentence a call", shortest, {n: singly(r) for n, r in runs.items()}


def process(arguments: list[str]) -> Run:
    def run(lines: list[str]) -> int:
        given = "\n".join(lines).encode()
        subprocess.run([sys.executable, *arguments], input=given, capture_output=True, check=True)
        return 0

    return run


def peer(*arguments: Any) -> Run:
    worker: Any = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("worker.py")],
        env=os.environ | {"PYTHONPATH": str(BUILD / "peers")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    print(json.dumps(arguments), file=worker.stdin, flush=True)

    def run(rows: list[Any]) -> int:
        inputs = rows if "entities" in rows[0] else texts(rows)
        print(json.dumps(inputs), file=worker.stdin, flush=True)
        return int(worker.stdout.readline())

    return run


def texts(rows: list[Any]) -> list[str]:
    return [row["text"] for row in rows]


def folder_of(encoder: str, name: str) -> Path:
    return BUILD / "bench" / Path(encoder).name / name


def report(title: str, inputs: list[Any], runs: dict[str, Run], rounds: int) -> None:
    """Run a race, and print each contender's speed as a ratio to the first one's."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    counts = {name: run(inputs[:2]) for name, run in runs.items()}  # to warm up
    for _, (name, run) in product(range(rounds), runs.items()):
        begun = time.perf_counter()
        counts[name] = run(inputs)
        times[name].append(time.perf_counter() - begun)
    first, *_ = medians = list(map(median, times.values()))
    print(f"\n| {title} | speed | ms an input | results |\n|---|---|---|---|")
    for name, seconds in zip(runs, medians, strict=True):
        each = 1000 * seconds / len(inputs)
        print(f"| {name} | {first / seconds:.2f} | {each:.1f} | {counts[name]} |", flush=True)


def races(encoder: str, data: Path | None, size: int) -> Iterator[Race]:
    news = load_benchmark("nyt", data_dir=data and data / "nyt" / "exact")["test"].to_list()
    pairs = load_benchmark("semeval", data_dir=data and data / "semeval")["test"].to_list()
    relations = sorted({triple["relation"] for row in news for triple in row["triples"]})
    relations += [f"relation {number}" for number in range(len(relations), 24)]
    classes = sorted({row["label"] for row in pairs})
    plain = [{"text": row["text"], "entities": row["entities"]} for row in pairs[:size]]
    yield from extraction(encoder, [{"text": t} for t in texts(news[: size + SAMPLE])], relations)
    yield from classification(encoder, plain, classes)
    yield start(encoder)
    yield training(EXTRACTION, encoder, news[:size], relations)
    undirected = [row | {"label": row["label"].partition("(")[0]} for row in pairs[:size]]
    yield training(CLASSIFICATION, encoder, undirected, sorted({r["label"] for r in undirected}))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("--data", type=Path, help="holds nyt/ and semeval/ (default: download)")
    parser.add_argument("--sentences", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    cpu = torch.cpu.get_capabilities()["cpu_name"]
    print(f"{args.encoder} on {cpu}, with {torch.get_num_threads()} threads")
    for race in races(args.encoder, args.data, args.sentences):
        report(*race, args.rounds)
