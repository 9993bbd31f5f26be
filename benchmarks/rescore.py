"""Score every run's predictions again, and write its scores and the manual's tables.

python benchmarks/rescore.py
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import compress
from pathlib import Path
from typing import Any

from evidence import RESULTS, Run
from tables import with_tables

from triplekit.training.protocols import bootstrap_interval

MANUAL = Path(__file__).parents[1] / "docs"


def score(run: Run) -> dict[str, Any]:
    """The run's scores, with those on test computed anew. Folds are pooled."""
    readings: dict[str, list[Any]] = defaultdict(list)
    for fold in run.folds:
        for name, rows in run.test_rows(fold).items():
            readings[name] += rows
    protocol, scores = run.protocol, run.read_scores()
    scores["protocol"] = protocol.description
    for name, rows in readings.items():
        results = run.read_predictions(name, rows)
        own = protocol.score(results, rows)
        own = {key: value for key, value in own.items() if "per_" not in key}
        own["interval"] = bootstrap_interval(protocol, results, rows)
        if run.benchmark == "pubmed":
            own |= beside_lookup(run, results, rows)
        scores["test" if name == "predictions" else name] = own
    return scores


def beside_lookup(run: Run, results: list[Any], rows: list[Any]) -> dict[str, Any]:
    """The accuracy of looking a row's entities up in the other folds, and where that cannot help.

    The lookup answers with those entities' commonest label, or else with the commonest of all.
    """
    looked_up, is_new = [], []
    for fold in run.folds:
        splits, labels = run.splits(fold), defaultdict[Any, Counter[str]](Counter)
        for row in (*splits["train"], *splits["validation"]):
            labels[_names(row)][row["label"]] += 1
        every = sum(labels.values(), Counter[str]())
        for names in map(_names, splits["test"]):
            looked_up.append({"label": labels.get(names, every).most_common(1)[0][0]})
            is_new.append(names not in labels)

    def on_new(answers: list[Any]) -> float:
        chosen = (list(compress(each, is_new)) for each in (answers, rows))
        return run.protocol.score(*chosen)["accuracy"]

    return {
        "lookup": run.protocol.score(looked_up, rows)["accuracy"],
        "new_tuples": {"rows": sum(is_new), "model": on_new(results), "lookup": on_new(looked_up)},
    }


def _names(row: dict[str, Any]) -> tuple[str, ...]:
    return tuple(entity["text"] for entity in row["entities"])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder a benchmark (default: download them)")
    data = parser.parse_args().data
    runs = [Run(path.parent, data) for path in sorted(RESULTS.glob("*/scores.json"))]
    for each in runs:
        each.write_scores(score(each))
    scored = {run.folder.name: run.read_scores() for run in runs}
    for page in MANUAL.glob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8"), scored), encoding="utf-8")
