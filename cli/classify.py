"""`triplekit classify`."""

from argparse import Namespace
from functools import partial
from typing import Any

from triplekit.dataset_scripts.documents import Row

from .corpus import Annotate, run_corpus
from .models import load_pipeline


def run(args: Namespace) -> int:
    """Write each row with its `label` and `score`, or with a list of `results`."""

    def load() -> Annotate:
        options = {"top_k": args.top_k, "all_pairs": args.all_pairs, "return_graph": args.graph}
        classify = load_pipeline(args, "relation-classification", parser=args.parser, **options)
        return partial(_classified, classify)

    return run_corpus(args, load, by_line=True, json_rows=True)


def _classified(classify: Any, rows: list[Row]) -> list[Row]:
    """A row that is refused loses no other: the rows are halved until it stands alone."""
    try:
        results = classify(rows)
    except (TypeError, ValueError) as error:
        if len(rows) == 1:
            return [rows[0] | {"error": str(error.__cause__ or error)}]
        middle = len(rows) // 2
        return _classified(classify, rows[:middle]) + _classified(classify, rows[middle:])
    return [
        row | (result if isinstance(result, dict) else {"results": result})
        for row, result in zip(rows, results, strict=True)
    ]
