"""`triplekit evaluate`."""

import json
from argparse import Namespace
from typing import Any

from triplekit import load_annotations
from triplekit.training.triple_metric import score_triples

from .loading import is_benchmark, load_pipeline, load_splits, match_of


def run(args: Namespace) -> None:
    """Print the model's scores against the raw gold, with their protocol."""
    if is_benchmark(args):
        split = args.split or "test"
        rows, name = load_splits(args, split)[split], f"{args.data} {split}"
    elif args.split:
        raise ValueError("--split goes with a benchmark's name, not with a file.")
    else:
        rows, name = load_annotations(args.data, encoding=args.encoding), args.data
    extract = load_pipeline(args, "triple-extraction", threshold=args.threshold)
    scores = score_triples(extract(rows["text"]), rows["triples"], match_of(args))
    threshold = extract.model.config.threshold if args.threshold is None else args.threshold
    if args.json:
        print(json.dumps({"data": name, "threshold": threshold, **scores}))
    else:
        print(f"{name}: {len(rows)} texts, {scores['match']} match, threshold {threshold:.2f}\n")
        print(_table({"all": scores} | scores["slices"]))


def _table(rows: dict[str, dict[str, Any]]) -> str:
    width = max(map(len, rows))
    lines = [f"{'':{width}}  precision  recall      F1    gold"]
    lines += [
        f"{name:{width}}  {100 * row['precision']:9.1f}  {100 * row['recall']:6.1f}  "
        f"{100 * row['f1']:6.1f}  {row['gold']:6}"
        for name, row in rows.items()
    ]
    return "\n".join(lines)
