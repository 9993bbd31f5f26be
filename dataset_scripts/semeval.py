"""SemEval-2010 Task 8 (Hendrickx et al., 2010), with the parses that RE-AGCN publishes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..processing.marks import read_tags
from ..processing.rows import entity_at
from .download import Source, cache_folder
from .files import read_text, record_at
from .splits import cut_dev, present_files

SPLIT_FILES = {"train": "TRAIN_FILE.TXT", "test": "TEST_FILE_FULL.TXT"}

_CORPUS = "sahitya0000/Relation-Classification", "8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c"
SOURCES = [
    Source(
        *_CORPUS,
        "corpus/SemEval2010_task8_training",
        {"TRAIN_FILE.TXT": "0797b23e4907e12e26739a79a454dfae9bb71c13"},
    ),
    Source(
        *_CORPUS,
        "corpus/SemEval2010_task8_testing_keys",
        {"TEST_FILE_FULL.TXT": "91882ebf15ef836054b91b4bf3a04d732fda8fba"},
    ),
]
PARSES = Source(
    "cuhksz-nlp/RE-AGCN",
    "f951868198555574e839dbbd97bea8fc55018043",
    "data/semeval",
    {
        "train.txt": "7e23851a7ab5fcc75ecb1d9372c4093a0aacd0d8",
        "train.txt.dep": "02d70ee014f69db8f8f55d5d9fe36ac45881a05b",
        "test.txt": "ba22d18b21f3223cef2ff9a0062cef9437956493",
        "test.txt.dep": "148c05912dc4410d982e4d3e65b725395d2b53c3",
    },
)

SENTENCE = re.compile(r'\d+\s+"(.*)"\s*')


def load(variant: str, data_dir: Path | None) -> dict[str, list[Any]]:
    """The raw sentences, with trees if `parses/` lies beside them. Dev is cut from train."""
    folder = data_dir or cache_folder("semeval", variant)
    if data_dir is None:
        for source in SOURCES:
            source.fetch(folder)
        PARSES.fetch(folder / "parses")
    splits: dict[str, list[Any]] = {}
    for split, path in present_files(folder, SPLIT_FILES).items():
        rows = [row for _, row in read_rows(path, read_text(path))]
        if (parses := folder / "parses" / f"{split}.txt").is_file():
            _add_trees(rows, parses)
        splits.update(cut_dev(rows) if split == "train" else {split: rows})
    return splits


def read_rows(path: Path, content: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record with its line: a numbered sentence, then its label, and perhaps a comment."""
    lines = (
        (number, line.strip())
        for number, line in enumerate(content.split("\n"), start=1)
        if line.strip() and not line.startswith("Comment")
    )
    for number, line in lines:
        with record_at(path, number):
            if not (sentence := SENTENCE.fullmatch(line)):
                raise ValueError("a numbered sentence in quotes is due here.")
            _, label = next(lines, (0, ""))
            if not label or SENTENCE.fullmatch(label):
                raise ValueError("the sentence has no label.")
            text, spans = read_tags(sentence[1])
        entities = [entity_at(text, *span) for span in spans]
        yield number, {"text": text, "entities": entities, "label": label}


def _add_trees(rows: list[dict[str, Any]], path: Path) -> None:
    sentences = read_text(path).strip().splitlines()
    trees = re.split(r"\n\s*\n", read_text(path.with_suffix(".txt.dep")).strip())
    if not len(rows) == len(sentences) == len(trees):
        raise ValueError(f"{path} and its .dep file must each hold {len(rows)} sentences.")
    for number, (row, sentence, tree) in enumerate(zip(rows, sentences, trees, strict=True), 1):
        with record_at(path, number):
            row["words"], end = [], 0
            for token in read_tags(sentence.split("\t")[3])[0].split():
                if (start := row["text"].find(token, end)) < 0:
                    raise ValueError(f"the sentence lacks the token {token!r}.")
                end = start + len(token)
                row["words"].append({"start": start, "end": end})
            row["heads"] = [-1] * len(row["words"])
            for head, dependent, _ in map(str.split, tree.splitlines()):
                row["heads"][int(dependent) - 1] = int(head)
