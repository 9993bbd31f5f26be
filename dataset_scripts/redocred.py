"""Re-DocRED (Tan et al., 2022) as sentences: the extraction starter's data."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict

from ..processing.rows import Entity, ExtractionRow, Triple, entity_at
from .features import EXTRACTION
from .files import read_json

DOCUMENTS = {"train": slice(0, 800), "validation": slice(800, 850), "test": slice(850, 900)}

# The Wikidata properties in Re-DocRED that FewRel's list of names lacks.
MISSING_NAMES = {
    "P569": "date of birth",
    "P570": "date of death",
    "P571": "inception",
    "P576": "dissolved",
    "P577": "publication date",
    "P580": "start time",
    "P582": "end time",
    "P585": "point in time",
    "P1198": "unemployment rate",
}


def load(folder: Path) -> tuple[DatasetDict, list[str]]:
    """The sentences of the first 900 documents of dev and test, and the names of all relations.

    `folder` holds `redocred/{dev,test}_revised.json` and FewRel's `fewrel/pid2name.json`.
    """
    described = read_json(folder / "fewrel" / "pid2name.json")
    names = {pid: name for pid, (name, _) in described.items()} | MISSING_NAMES
    documents = [
        document
        for split in ("dev", "test")
        for document in read_json(folder / "redocred" / f"{split}_revised.json")
    ]
    splits = DatasetDict()
    for split, chosen in DOCUMENTS.items():
        rows: list[Any] = [row for each in documents[chosen] for row in sentence_rows(each, names)]
        splits[split] = Dataset.from_list(rows, features=EXTRACTION)
    return splits, sorted({names[fact["r"]] for each in documents for fact in each["labels"]})


def sentence_rows(document: Mapping[str, Any], names: Mapping[str, str]) -> Iterator[ExtractionRow]:
    """A row a sentence, with every fact whose entities it holds, each at its first mention."""
    for number, tokens in enumerate(document["sents"]):
        text = " ".join(tokens)
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        entities: dict[int, Entity] = {}
        for index, mentions in enumerate(document["vertexSet"]):
            if here := [mention["pos"] for mention in mentions if mention["sent_id"] == number]:
                first, stop = min(here)
                entities[index] = entity_at(text, starts[first], starts[stop] - 1)
        triples: list[Triple] = [
            {"head": entities[fact["h"]], "relation": names[fact["r"]], "tail": entities[fact["t"]]}
            for fact in document["labels"]
            if fact["h"] in entities and fact["t"] in entities
        ]
        yield {"text": text, "triples": triples}
