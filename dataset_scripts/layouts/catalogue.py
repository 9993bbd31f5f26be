"""The layouts by name, and how each is recognised."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .. import semeval
from ..files import parse_records
from . import brat, native, research, spreadsheet, tools
from .parts import Note, Record, Rows


def _json_records(path: Any, content: str, encoding: str) -> Iterator[tuple[int, Record]]:
    return parse_records(content, path)


def _semeval_records(path: Any, content: str, encoding: str) -> Iterator[tuple[int, Record]]:
    return semeval.read_rows(path, content)


class Layout(NamedTuple):
    """How to read one layout.

    Args:
        read: Turns a record into rows.
        keys: The keys by which a JSON record is recognised.
        records: Cuts a file's content into records, each with its line.
        nulls: The labels that mean no triple.
        repeats_texts: Whether a text's triples are spread over several records.
    """

    read: Callable[[Record, Note], Rows]
    keys: tuple[str, ...] = ()
    records: Callable[[Any, str, str], Iterator[tuple[int, Record]]] = _json_records
    nulls: tuple[str, ...] = ()
    repeats_texts: bool = False


_NULLS = ("NA", "None", "no_relation", "Other")

# The first whose keys a record has is taken.
LAYOUTS = {
    "native": Layout(native.read_extraction, ("text", "triples")),
    "casrel": Layout(research.read_casrel, ("triple_list",)),
    "tplinker": Layout(research.read_tplinker, ("relation_list",)),
    "copyre": Layout(research.read_copyre, ("relationMentions",), nulls=("None",)),
    "duie": Layout(research.read_duie, ("spo_list",)),
    "docred": Layout(research.read_docred, ("vertexSet",)),
    "tacred": Layout(research.read_tacred, ("subj_start",), nulls=_NULLS, repeats_texts=True),
    "opennre": Layout(research.read_opennre, ("h", "t"), nulls=_NULLS, repeats_texts=True),
    "prodigy": Layout(tools.read_prodigy, ("answer", "text")),
    "spert": Layout(research.read_spert, ("tokens", "entities", "relations")),
    "doccano": Layout(tools.read_doccano, ("text", "entities", "relations"), repeats_texts=True),
    "label_studio": Layout(tools.read_label_studio, ("data",)),
    "label_studio_min": Layout(tools.refuse_json_min, ("annotator",)),
    "native_classification": Layout(
        native.read_classification, ("text", "label"), repeats_texts=True
    ),
    "csv": Layout(spreadsheet.read, records=spreadsheet.records, repeats_texts=True),
    "deepke": Layout(
        spreadsheet.read, records=spreadsheet.records, nulls=_NULLS, repeats_texts=True
    ),
    "brat": Layout(brat.read, records=brat.records),
    "semeval": Layout(
        lambda row, note: iter([dict(row)]),
        records=_semeval_records,
        nulls=("Other",),
        repeats_texts=True,
    ),
}
LAYOUTS["tsv"] = LAYOUTS["csv"]


def recognise(path: Any, content: str) -> str:
    """The name of the layout of a file that is not blank."""
    suffix, top = path.suffix.lower(), content[:10_000].lstrip()
    if suffix == ".ann":
        return "brat"
    if semeval.SENTENCE.fullmatch(top.partition("\n")[0]):
        return "semeval"
    if suffix in (".csv", ".tsv") or not (".json" in suffix or top.startswith(("{", "["))):
        return "deepke" if "head_offset" in top.lower() else "csv"
    for line, record in parse_records(content, path):
        for name, layout in LAYOUTS.items():
            if layout.keys and record.keys() >= set(layout.keys):
                return name
        raise ValueError(
            f"{path}, line {line}: no known layout has the keys {', '.join(map(str, record))}. "
            "The project's own rows have 'text' and 'triples', or 'text', 'entities' and 'label'."
        )
    return "native"
