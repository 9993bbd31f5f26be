"""A run's folder under `results/`: its recipe, its scores, and predictions that hold no text."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from triplekit import load_benchmark
from triplekit.dataset_scripts.benchmarks import BENCHMARKS
from triplekit.dataset_scripts.pubmed import FOLD_FILES
from triplekit.processing.rows import entity_at
from triplekit.training.invented_names import replace_names
from triplekit.training.protocols import Protocol, protocol_for
from triplekit_cli.arguments import build_parser

RESULTS = Path(__file__).parent / "results"

load_splits = cache(load_benchmark)


class Run:
    """A recipe and its evidence. `data` holds a folder for each benchmark; `None` downloads."""

    def __init__(self, folder: Path, data: Path | None) -> None:
        self.folder, self.recipe = folder, folder / "recipe.txt"
        self.options = build_parser().parse_args(["train", f"@{self.recipe}", "--output", "."])
        self.benchmark = self.options.data
        self.variant = self.options.variant or BENCHMARKS[self.benchmark].variants[0]
        self.folds = list(map(int, FOLD_FILES)) if self.benchmark == "pubmed" else [None]
        self.data_dir = data and data / self.benchmark
        if self.data_dir and (self.data_dir / self.variant).is_dir():
            self.data_dir /= self.variant

    def splits(self, fold: int | None = None) -> Any:
        return load_splits(self.benchmark, self.variant, self.data_dir, fold)

    @property
    def protocol(self) -> Protocol:
        return protocol_for(BENCHMARKS[self.benchmark].task, self.splits(self.folds[0])["test"])

    def test_rows(self, fold: int | None) -> dict[str, list[Any]]:
        """The test rows as they are, and as they are changed for a second score, by file name."""
        rows = self.splits(fold)["test"].to_list()
        readings = {"predictions": rows}
        if self.folder.name.startswith("webnlg-"):
            readings["names_replaced"] = replace_names(rows)
        if self.folder.name == "semeval":
            readings["no_trees"] = [row | {"heads": None} for row in rows]
        return readings

    def write_predictions(self, name: str, results: Iterable[Any]) -> None:
        lines = (json.dumps(_without_text(result), separators=(",", ":")) for result in results)
        (self.folder / f"{name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")

    def read_predictions(self, name: str, rows: list[Any]) -> list[Any]:
        lines = (self.folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        answers = zip(map(json.loads, lines), rows, strict=True)
        return [_with_text(answer, row["text"]) for answer, row in answers]

    def read_scores(self) -> dict[str, Any]:
        return json.loads((self.folder / "scores.json").read_text(encoding="utf-8"))

    def write_scores(self, scores: dict[str, Any]) -> None:
        rounded = json.loads(json.dumps(scores), parse_float=lambda text: round(float(text), 5))
        text = json.dumps(rounded, indent=1) + "\n"
        (self.folder / "scores.json").write_text(text, encoding="utf-8")


def _without_text(result: Any) -> Any:
    """A label, or a list of [head start, head end, relation, tail start, tail end]."""
    if isinstance(result, dict):
        return result["label"]
    return [
        [t["head"]["start"], t["head"]["end"], t["relation"], t["tail"]["start"], t["tail"]["end"]]
        for t in result
    ]


def _with_text(answer: Any, text: str) -> Any:
    if isinstance(answer, str):
        return {"label": answer}
    return [(entity_at(text, a, b), label, entity_at(text, c, d)) for a, b, label, c, d in answer]
