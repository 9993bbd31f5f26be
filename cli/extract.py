"""`triplekit extract`."""

from argparse import Namespace
from typing import Any

from triplekit.dataset_scripts.documents import Row, prose
from triplekit.processing.rows import entity_at

from .corpus import Annotate, run_corpus
from .models import load_pipeline


def run(args: Namespace) -> int:
    """Write a row with the triples of each document."""

    def load() -> Annotate:
        extract = load_pipeline(
            args, "triple-extraction", threshold=args.threshold, relations=args.relations
        )
        return lambda rows: list(
            map(_with_triples, rows, extract(list(map(prose, rows))), strict=True)
        )

    return run_corpus(args, load, by_line=args.lines)


def _with_triples(row: Row, triples: list[Any]) -> Row:
    for triple in triples:
        for side in ("head", "tail"):  # in the document's own characters, with any markup
            triple[side] = entity_at(row["text"], triple[side]["start"], triple[side]["end"])
    return {"id": row["id"], "text": row["text"], "triples": triples}
