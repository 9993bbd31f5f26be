"""NYT (Riedel et al., 2010) and WebNLG (Gardent et al., 2017), as BiRTE publishes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..processing.rows import ExtractionRow
from .download import Source, cache_folder
from .files import read_records
from .placement import place_triples
from .splits import SPLIT_FILES, present_files


def _source(folder: str, *checksums: str) -> Source:
    files = dict(zip(SPLIT_FILES.values(), checksums, strict=True))
    commit = "c135841dc4556e036968be99bcdcac08fddcc7c6"
    return Source("neukg/BiRTE", commit, f"datasets/{folder}", files)


SOURCES = {
    ("nyt", "exact"): _source(
        "NYT",
        "3a237e0609e170e644a18625a43b04e5a45c85db",
        "22eb8b7f84d9c0bb383780bf67315f19e4b1b5bd",
        "bbc4c619d30f775ac7a91f9884ed31d1b3b66ea4",
    ),
    ("nyt", "last_word"): _source(
        "NYT_star",
        "fa19372b0fb2b433879dbae7e251d754f38bb6db",
        "c8589c44419d61cdcd7492c4f2623abc104d02c9",
        "3a076015ffaf8f2403e1efe42d2d5f876e9eb6e6",
    ),
    ("webnlg", "exact"): _source(
        "WebNLG",
        "d42d5e841be3ccc98c36fc7dfd5b47e5a21e4af1",
        "9f5b493b7058ae8fb8190fbcbc9032440d372205",
        "d9cb6dab4c8a8aeec7ece210611943e9530039ff",
    ),
    ("webnlg", "last_word"): _source(
        "WebNLG_star",
        "ba70fe91656d808f6719ed1f5f9396df631eb2b2",
        "bae5c0e5d091a91072f4c5cef30d2db6c0f92507",
        "ec1f562bcc5bbab3276e3592d82887e48d348526",
    ),
}


def load(name: str, variant: str, data_dir: Path | None) -> dict[str, list[Any]]:
    """Every sentence with every triple that the files list, repeated ones included."""
    folder = data_dir or SOURCES[name, variant].fetch(cache_folder(name, variant))
    files = present_files(folder, SPLIT_FILES)
    return {split: read_records(path, _row) for split, path in files.items()}


def _row(record: Mapping[str, Any]) -> ExtractionRow:
    return {"text": record["text"], "triples": place_triples(record["text"], record["triple_list"])}
