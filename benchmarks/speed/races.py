"""Time triplekit beside the bare encoder and its peers, on the CPU. `make bench` runs this.

A race has rounds, in each of which the contenders take turns on the same new inputs.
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
from operator import truediv
from pathlib import Path
from statistics import median
from typing import Any

import contenders as ours
import torch
from contenders import Run

from triplekit import load_benchmark
from triplekit.pipelines.base import BACKENDS
from triplekit_cli.train import DEFAULT_ENCODER

EXTRACTION, CLASSIFICATION = "triple-extraction", "relation-classification"
BUILD = Path("build")
SAMPLE, TRIPLES_PER_SENTENCE, SHORT_SENTENCES = 64, 2, 16

Rounds = list[list[Any]]
Race = tuple[str, Rounds, dict[str, Run]]  # its title, inputs and contenders


def extraction(encoder: str, rows: Rounds, labels: list[str], sample: list[str]) -> Iterator[Race]:
    triples, bare = len(sample) * TRIPLES_PER_SENTENCE, ours.bare_encoder(encoder)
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
        # oneDNN compiles a kernel for each new shape, which the first torch contender has paid for.
        "torch, again": backends["torch"],
        "torch, 216 relations": ours.through_pipeline(EXTRACTION, many_folder),
        "torch, one long document": lambda rows: backends["torch"](["\n\n".join(texts(rows))]),
        "torch, model with processor": ours.through_model(EXTRACTION, few_folder),
        "torch, command": ours.through_command("extract", few_folder),
        "GLiNER": peer("gliner", *settings),
        "GLiNER, compressed labels": peer("gliner", *settings, True),
        "GLiNER2": peer("gliner2", *settings),
        "table filling": peer("table_filling", *settings),
        "table filling, 216 relations": peer("table_filling", encoder, many, sample, triples),
    }
    if encoder == DEFAULT_ENCODER:  # the starter's
        others |= {f"starter, {b}": ours.through_pipeline(EXTRACTION, None, b) for b in BACKENDS}
    yield "extraction", rows, {"bare encoder": bare} | backends | others
    yield one_at_a_time("extraction", rows, {"bare encoder": bare} | backends)


def classification(encoder: str, rows: Rounds, labels: list[str]) -> Iterator[Race]:
    ours.save_model(CLASSIFICATION, encoder, labels, folder := folder_of(encoder, "classifier"))
    runs = {"bare encoder": ours.bare_encoder(encoder)}
    runs |= {name: ours.through_pipeline(CLASSIFICATION, folder, name) for name in BACKENDS}
    runs["torch, model with processor"] = ours.through_model(CLASSIFICATION, folder)
    runs["torch, bf16"] = ours.through_pipeline(CLASSIFICATION, folder, dtype=torch.bfloat16)
    runs["OpenNRE"] = peer("opennre", encoder, labels)
    yield (
        "classification",
        rows,
        runs | {"torch, command": ours.through_command("classify", folder)},
    )
    yield one_at_a_time("classification", rows, runs)


def training(task: str, encoder: str, rows: list[Any], labels: list[str], rounds: int) -> Race:
    """A round is an epoch."""
    ours.save_model(task, encoder, labels, folder := folder_of(encoder, f"training-{task}"))
    runs = {"bare encoder": ours.bare_training(encoder)}
    runs["trainer"] = ours.through_trainer(task, folder, rows)
    return f"training, {task}", [rows] * rounds, runs


def start(encoder: str, rounds: int) -> Race:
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
    return "start", [[line]] * rounds, {name: process(words) for name, words in commands.items()}


def one_at_a_time(title: str, rounds: Rounds, runs: dict[str, Run]) -> Race:
    def singly(run: Run) -> Run:
        return lambda rows: sum(run([row]) for row in rows)

    shortest = [sorted(rows, key=lambda r: len(r["text"]))[:SHORT_SENTENCES] for rows in rounds]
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


def report(title: str, rounds: Rounds, runs: dict[str, Run]) -> None:
    """Run a race, and print each contender's speed over the first one's, in its median round."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    counts = dict.fromkeys(runs, 0)
    for run in runs.values():
        run(rounds[0][:2])  # to warm up
    for inputs, (name, run) in product(rounds, runs.items()):
        begun = time.perf_counter()
        counts[name] += run(inputs)
        times[name].append((time.perf_counter() - begun) / len(inputs))
    first = next(iter(times.values()))
    print(f"\n| {title} | speed | ms an input | results |\n|---|---|---|---|")
    for name, own in times.items():
        speed = median(map(truediv, first, own, strict=True))
        print(f"| {name} | {speed:.2f} | {1000 * median(own):.1f} | {counts[name]} |", flush=True)


def races(encoder: str, data: Path | None, size: int, rounds: int) -> Iterator[Race]:
    def dealt(rows: list[Any], *keys: str) -> Rounds:
        plain = [{key: row[key] for key in keys} for row in rows[: size * rounds]]
        return [plain[first::rounds] for first in range(rounds)]

    news = load_benchmark("nyt", data_dir=data and data / "nyt" / "exact")["test"].to_list()
    pairs = load_benchmark("semeval", data_dir=data and data / "semeval")["test"].to_list()
    relations = sorted({triple["relation"] for row in news for triple in row["triples"]})
    relations += [f"relation {number}" for number in range(len(relations), 24)]
    classes = sorted({row["label"] for row in pairs})
    yield from extraction(encoder, dealt(news, "text"), relations, texts(news[-SAMPLE:]))
    yield from classification(encoder, dealt(pairs, "text", "entities"), classes)
    yield start(encoder, rounds)
    yield training(EXTRACTION, encoder, news[:size], relations, rounds)
    undirected = [row | {"label": row["label"].partition("(")[0]} for row in pairs[:size]]
    labels = sorted({row["label"] for row in undirected})
    yield training(CLASSIFICATION, encoder, undirected, labels, rounds)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("--data", type=Path, help="holds nyt/ and semeval/ (default: download)")
    parser.add_argument("--sentences", type=int, default=256, help="in a round")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    cpu = torch.cpu.get_capabilities()["cpu_name"]
    print(f"{args.encoder} on {cpu}, with {torch.get_num_threads()} threads")
    for race in races(args.encoder, args.data, args.sentences, args.rounds):
        report(*race)
