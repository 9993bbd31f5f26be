"""The extraction starter's data: five corpora, with their labels mapped to Wikidata's."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..processing.pronouns import is_pronoun
from . import docred
from .files import read_json, read_records
from .splits import text_key
from .tokens import Tokens

DOCUMENTS = {"train": slice(0, 800), "validation": slice(800, 850), "test": slice(850, 900)}

# The properties that FewRel's list of names lacks.
MISSING_NAMES = {
    "P169": "chief executive officer",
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
BEYOND_REDOCRED = ["P169"]

# A source's label as a property, and whether head and tail change places.
PROPERTIES = {
    "CEO": ("P169", False),
    "CHILD_OF": ("P40", True),
    "DATE_FOUNDED": ("P571", False),
    "DATE_OF_BIRTH": ("P569", False),
    "DATE_OF_DEATH": ("P570", False),
    "EDUCATED_AT": ("P69", False),
    "FOUNDED_BY": ("P112", False),
    "HEADQUARTERS": ("P159", False),
    "NATIONALITY": ("P27", False),
    "PLACE_OF_BIRTH": ("P19", False),
    "PLACE_OF_RESIDENCE": ("P551", False),
    "POLITICAL_AFFILIATION": ("P102", False),
    "SPOUSE": ("P26", False),
    "SUBSIDIARY_OF": ("P749", False),
    "EMPLOYEE_OR_MEMBER_OF": ("P108", False),
    "acquired_by": ("P127", False),
    "brand_of": ("P127", False),
    "shareholder_of": ("P127", True),
    "subsidiary_of": ("P749", False),
}

# Only pairs of which each implies the other. A child's parent may be its father or its mother.
INVERSES = [("P155", "P156"), ("P355", "P749"), ("P361", "P527"), ("P1365", "P1366")]
INVERSES += [("P36", "P1376"), ("P710", "P1344")]
SYMMETRIC = ["P26", "P190", "P3373"]


class Corpora:
    """Re-DocRED, which is labelled in full, and the sentences that are labelled in part.

    `folder` holds `redocred/`, `fewrel/`, `wiki80.jsonl`, `knowledgenet.jsonl` and `core.jsonl`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.documents = [
            document
            for split in ("dev", "test")
            for document in read_json(folder / "redocred" / f"{split}_revised.json")
        ]
        described = read_json(folder / "fewrel" / "pid2name.json")
        known = {pid: name for pid, (name, _) in described.items()} | MISSING_NAMES
        pids = {fact["r"] for document in self.documents for fact in document["labels"]}
        self.redocred_labels = sorted(known[pid] for pid in pids)
        self.names = {
            pid: known[pid] for pid in sorted({*pids, *BEYOND_REDOCRED}, key=known.__getitem__)
        }

    def relations(self) -> dict[str, dict[str, Any]]:
        """Each label's Wikidata id, its inverse, and whether it is symmetric."""
        inverses = dict(INVERSES) | {second: first for first, second in INVERSES}
        return {
            name: {
                "wikidata_id": pid,
                "inverse": self.names.get(inverses.get(pid, "")),
                "symmetric": pid in SYMMETRIC,
            }
            for pid, name in self.names.items()
        }

    def redocred(self, split: str) -> list[Any]:
        """The sentences of a split's documents."""
        return [
            row | {"complete_for": self.redocred_labels}
            for document in self.documents[DOCUMENTS[split]]
            for row in docred.sentence_rows(document, self.names)
        ]

    def people_and_organisations(self, split: str) -> set[str]:
        """Their names in a split's documents."""
        return {
            Tokens(document["sents"][mention["sent_id"]]).entity(*mention["pos"])["text"]
            for document in self.documents[DOCUMENTS[split]]
            for mentions in document["vertexSet"]
            for mention in mentions
            if mention["type"] in ("PER", "ORG")
        }

    def partly_labelled(self) -> list[Any]:
        """A row for each text of the other corpora, but for those that dev or test holds."""
        kept_out = {text_key(r["text"]) for s in ("validation", "test") for r in self.redocred(s)}
        rows: dict[str, Any] = {}
        for record in self._records():
            if text_key(text := record["text"]) not in kept_out:
                row = rows.setdefault(text, {"text": text, "triples": [], "complete_for": []})
                mapped = filter(None, map(self._mapped, record["triples"]))
                row["triples"] += [triple for triple in mapped if triple not in row["triples"]]
                row["complete_for"] += [
                    self.names[PROPERTIES[label][0]] for label in record.get("annotated_props", ())
                ]
        return list(rows.values())

    def _records(self) -> Iterator[Mapping[str, Any]]:
        for name in ("wiki80", "knowledgenet", "core"):
            records = read_records(self.folder / f"{name}.jsonl", dict)
            yield from (record for record in records if not record.get("in_val_wiki"))
        for pid, records in read_json(self.folder / "fewrel" / "val_wiki.json").items():
            for record in records:
                tokens = Tokens(record["tokens"])
                places = record["h"][2][0], record["t"][2][0]
                head, tail = (tokens.entity(place[0], place[-1] + 1) for place in places)
                triple = {"head": head, "relation": pid, "tail": tail}
                yield {"text": tokens.text, "triples": [triple]}

    def _mapped(self, triple: Mapping[str, Any]) -> dict[str, Any] | None:
        pid, reverse = PROPERTIES.get(triple["relation"], (triple["relation"], False))
        head, tail = (triple["head"], triple["tail"])[:: -1 if reverse else 1]
        # Half of KnowledgeNet's triples have a pronoun, which a model would learn to return.
        if pid not in self.names or is_pronoun(head["text"]) or is_pronoun(tail["text"]):
            return None
        return {"head": head, "relation": self.names[pid], "tail": tail}
