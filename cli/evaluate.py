"""`triplekit evaluate`."""

import json
import sys
from argparse import Namespace
from typing import Any

from triplekit.training.errors import mistakes_by_kind
from triplekit.training.inspection import count_labels
from triplekit.training.invented_names import replace_names
from triplekit.training.protocols import Protocol, bootstrap_interval, protocol_for

from .corpus import json_line
from .data import is_benchmark, load_data, split_of
from .models import load_pipeline, task_of

KINDS_SHOWN, EXAMPLES_SHOWN = 5, 2


def run(args: Namespace) -> None:
    """Print the model's scores against the raw gold, with their protocol."""
    if args.predictions and args.predictions.exists() and not args.overwrite:
        raise ValueError(f"{args.predictions} exists. Add --overwrite.")
    data = load_data(args, args.model and task_of(args.model))
    for note in data.notes:
        print(note, file=sys.stderr)
    split = (args.split or "test") if is_benchmark(args) else "train"
    protocol = protocol_for(data.task, split_of(args, data, split))
    rows = [row | {"heads": None} if args.no_trees else row for row in data.splits[split]]
    name = f"{args.data} {split}" if is_benchmark(args) else args.data
    if args.replace_names:
        given, rows = rows, replace_names(rows)
        changed = sum(old["text"] != new["text"] for old, new in zip(given, rows, strict=True))
        name += f", with names replaced in {changed} rows"

    extracts = data.task == "triple-extraction"
    if args.parser if extracts else args.threshold is not None:
        raise ValueError(f"{'--parser' if extracts else '--threshold'} is not for {data.task}.")
    parser = False if args.no_trees and not extracts else args.parser
    predict = load_pipeline(args, data.task, threshold=args.threshold, parser=parser)
    counts = count_labels(rows)
    if unknown := sorted(counts.keys() - predict.model.config.labels):
        lost = f"{sum(counts[label] for label in unknown)} of {counts.total()} gold relations"
        print(f"{lost} have labels that the model lacks: {unknown[:10]}.", file=sys.stderr)
    results = predict(rows)
    if args.predictions:
        args.predictions.parent.mkdir(parents=True, exist_ok=True)
        args.predictions.write_bytes(
            b"".join(map(json_line, map(_predicted, rows, results, strict=True)))
        )

    scores = {"data": name, "rows": len(rows), "protocol": protocol.description}
    if extracts:
        own = predict.model.config.threshold
        scores["threshold"] = own if args.threshold is None else args.threshold
    scores |= protocol.score(results, rows)
    scores["interval"] = bootstrap_interval(protocol, results, rows)
    mistakes = mistakes_by_kind(protocol, results, rows)
    if args.json:
        print(json.dumps(scores | {"errors": {kind: len(each) for kind, each in mistakes.items()}}))
    else:
        _print_scores(scores, protocol)
        _print_mistakes(mistakes)


def _predicted(row: dict[str, Any], result: Any) -> dict[str, Any]:
    """A row with the model's answer in place of the gold one."""
    if "triples" in row:
        return {"text": row["text"], "triples": result}
    return {"text": row["text"], "entities": row["entities"], **result}


def _print_scores(scores: dict[str, Any], protocol: Protocol) -> None:
    threshold = f", threshold {scores['threshold']:.2f}" if "threshold" in scores else ""
    print(f"{scores['data']}: {scores['rows']} rows, {protocol.description}{threshold}\n")
    low, high = scores["interval"]
    for name, value in scores.items():
        if isinstance(value, float) and name != "threshold":
            interval = f"  (95% interval {100 * low:.1f} to {100 * high:.1f})"
            print(f"{100 * value:5.1f}  {name}{interval if name == protocol.headline else ''}")
    for name in ("per_relation", "per_label", "slices"):
        if table := scores.get(name):
            width = max(map(len, table))
            print(f"\n{'':{width}}  precision  recall      F1    gold")
            for label, row in table.items():
                shares = (100 * row[column] for column in ("precision", "recall", "f1"))
                print(f"{label:{width}}", "{:10.1f}{:8.1f}{:8.1f}{:8}".format(*shares, row["gold"]))


def _print_mistakes(mistakes: dict[str, list[Any]]) -> None:
    for kind, examples in list(mistakes.items())[:KINDS_SHOWN]:
        print(f"\n{kind}: {len(examples)}")
        for example in examples[:EXAMPLES_SHOWN]:
            print(f"  {example['text']!r:.200}")
            for side in ("predicted", "gold"):
                if example[side]:
                    print(f"    {side}: {example[side]}")
