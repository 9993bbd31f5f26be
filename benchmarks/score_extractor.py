"""Score an extractor as the starter's card does.

    python benchmarks/score_extractor.py DATA_DIR --split validation

The check set is plain sentences with invented names. It is model-written and model-labelled, and
lists only the facts that each sentence states outright. Choose on `validation`, never on `test`.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
import regex
from transformers import pipeline

from triplekit import load_annotations
from triplekit.dataset_scripts.wikidata import Corpora
from triplekit.processing.pronouns import is_pronoun
from triplekit.training.invented_names import replace_names
from triplekit.training.protocols import PROTOCOLS, bootstrap_interval
from triplekit.training.triple_metric import as_fact, judge, scorable

CHECK_SET = Path(__file__).parent / "check_set"
EXACT = PROTOCOLS["exact"]
BANDS = [(0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01)]


def score_sentences(extract: Any, corpora: Corpora, split: str) -> dict[str, Any]:
    """Sentence-level F1 on Re-DocRED, as it is, with other names, and with raw punctuation."""
    rows = corpora.redocred(split)
    found = extract(rows)
    renamed = replace_names(rows, corpora.people_and_organisations(split).__contains__)
    raw = [{**row, "text": _unspaced(row["text"]), "triples": _raw(row["triples"])} for row in rows]
    judged = judge(
        list(map(scorable, extract(rows, threshold=0.3), rows, strict=True)), _gold(rows)
    )
    return {
        **{name: EXACT.score(found, rows)[name] for name in ("f1", "precision", "recall")},
        "interval": bootstrap_interval(EXACT, found, rows),
        "f1_names_replaced": EXACT.score(extract(renamed), renamed)["f1"],
        "f1_raw_punctuation": EXACT.score(extract(raw), raw)["f1"],
        "pronouns": sum(is_pronoun(n) for ts in found for t in ts for n in as_fact(t)[::2]),
        "reliability": _reliability(judged),
    }


def score_check_set(extract: Any, split: str) -> dict[str, Any]:
    """The stated facts that are found, and the sentences with no fact that give none."""
    rows = load_annotations(CHECK_SET / f"{split}.jsonl").to_list()
    found = extract(rows)
    scores = EXACT.score(found, rows)
    silent = [not triples for triples, row in zip(found, rows, strict=True) if not row["triples"]]
    return {"found": [scores["correct"], scores["gold"]], "silent": [sum(silent), len(silent)]}


def _gold(rows: list[Any]) -> list[Any]:
    return [row["triples"] for row in rows]


def _unspaced(text: str) -> str:
    return regex.sub(r" (?=[,.;:!?)%]|'s\b)|(?<=\() | (?=- )|(?<= -) ", "", text)


def _raw(triples: list[Any]) -> list[Any]:
    return [(_unspaced(h), r, _unspaced(t)) for h, r, t in map(as_fact, triples)]


def _reliability(judged: list[tuple[float, bool]]) -> dict[str, Any]:
    """For each band of scores: how many triples it holds, and the share that is right."""
    scores, right = np.array(judged).T
    bands = {f"{a}-{b}": (a <= scores) & (scores < b) for a, b in BANDS}
    return {
        n: [int(band.sum()), right[band].mean().round(2)] for n, band in bands.items() if any(band)
    }


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], required=True)
    parser.add_argument("--model", help="(default: the starter)")
    args = parser.parse_args()
    model = pipeline("triple-extraction", model=args.model)
    scores = score_sentences(model, Corpora(args.data_dir), args.split)
    print(json.dumps(scores | score_check_set(model, args.split)))
