"""Train a run's recipe, and replace its evidence with the new model's.

    python benchmarks/reproduce.py benchmarks/results/semeval

A stopped run goes on where it was. Test is predicted here, and scored by `rescore.py` alone.
"""

import subprocess
import sys
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from evidence import Run
from transformers import pipeline

from triplekit import RelationTrainingArguments
from triplekit.training.checkpoints import holds_model
from triplekit.training.extraction import Extraction
from triplekit_cli.runs import command_line

AVERAGED_RUNS = ("webnlg-exact",)
SAMPLED_RUNS = "webnlg-last-word", "iped-paper"
SAMPLING = {"sampling_steps": (1, 5, 10, 15), "num_blocks": (5, 10, 30, 60)}


def reproduce(run: Run, models: Path) -> None:
    results: dict[str, list[Any]] = defaultdict(list)
    facts: dict[str, Any] = {
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU",
        "torch": torch.__version__,
    }
    averaged, dev = run.folder.name in AVERAGED_RUNS, []
    if averaged and Path(run.options.model).parent.resolve() != models.resolve():
        raise SystemExit(f"{run.recipe} starts from {run.options.model}, which is not in {models}.")
    for fold in run.folds:
        model = models / run.folder.name / str(fold if fold is not None else "")
        if not holds_model(model):
            train(run, fold, model)
        predict = pipeline(run.protocol.task, str(model))
        run.options.fold = fold
        if predict.model.config.provenance["command"] != command_line(run.options):
            raise SystemExit(f"{model} was trained on another recipe. Name other --models.")
        if scores := predict.model.config.provenance.get("scores"):
            dev += [split["metrics"][run.protocol.headline] for split in scores.values()]
        if averaged:
            facts["dev_before_averaging"], dev = dev[0], [average_with_start(run, predict)]
            predict.save_pretrained(model / "averaged")
        for name, rows in run.test_rows(fold).items():
            results[name] += predict(rows)

    facts["dev"] = fmean(dev) if dev else None
    if run.folder.name in SAMPLED_RUNS:
        facts["dev_by_sampling"] = score_sampling(run, predict)
    for name, answers in results.items():
        run.write_predictions(name, answers)
    run.write_scores(facts)


def train(run: Run, fold: int | None, model: Path) -> None:
    options = {"--output": model, "--data-dir": run.data_dir, "--fold": fold}
    given = [f"{option}={value}" for option, value in options.items() if value is not None]
    command = [sys.executable, "-m", "triplekit", "train", f"@{run.recipe}", "--resume", *given]
    subprocess.run(command, check=True)


def average_with_start(run: Run, extract: Any) -> float:
    """Move the weights halfway back to the recipe's `--model`, tune on dev, and return its F1."""
    model = extract.model
    start = type(model).from_pretrained(run.options.model).to(model.device)
    for own, earlier in zip(model.parameters(), start.parameters(), strict=True):
        own.data.lerp_(earlier.data, 0.5)
    task = Extraction(model.config, extract.processor, RelationTrainingArguments())
    f1 = task.score(extract, run.splits()["validation"].to_list(), run.protocol, tune=True)["f1"]
    model.config.provenance["scores"]["validation"]["metrics"] = {"f1": round(f1, 4)}
    return f1


def score_sampling(run: Run, extract: Any) -> dict[str, dict[int, float]]:
    """Dev F1 with other numbers of steps and blocks, at the model's own threshold."""
    rows, config = run.splits()["validation"].to_list(), extract.model.config
    own = {name: getattr(config, name) for name in (*SAMPLING, "blocks_per_word")}
    scores: dict[str, dict[int, float]] = defaultdict(dict)
    for name, values in SAMPLING.items():
        for value in values:
            exactly = {"blocks_per_word": 0.0} if name == "num_blocks" else {}
            config.update(own | exactly | {name: value})
            scores[name][value] = run.protocol.score(extract(rows), rows)["f1"]
    return scores


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="folders with a recipe.txt")
    parser.add_argument("--data", type=Path, help="a folder a benchmark (default: download them)")
    parser.add_argument("--models", type=Path, default="runs", help="(default: %(default)s)")
    args = parser.parse_args()
    for folder in args.runs:
        reproduce(Run(folder, args.data), args.models)
