"""`triplekit inspect`."""

from argparse import Namespace

from triplekit.registration import FAMILIES
from triplekit.training.ceiling import fit_windows, unreadable_rows
from triplekit.training.inspection import count_labels, details, summary

from .data import load_data

FAILURES_SHOWN = 10


def run(args: Namespace) -> None:
    """Print the layout, the counts and the recall ceiling, with the starter's tokenizer."""
    data = load_data(args)
    splits = {name: list(rows) for name, rows in data.splits.items() if len(rows)}
    print(f"Layout: {data.layout}, read for {data.task}.", *data.notes, *summary(splits), sep="\n")
    family = FAMILIES[data.task]
    for name, rows in splits.items():
        processor = family.processor.from_pretrained(family.starter)
        processor.labels = list(count_labels(splits.get("train", rows)))
        measure = fit_windows if data.task == "triple-extraction" else unreadable_rows
        print(
            f"\n{name}", measure(processor, rows).report(FAILURES_SHOWN), *details(rows), sep="\n"
        )
