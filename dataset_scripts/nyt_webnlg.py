"""NYT (Riedel et al., 2010) and WebNLG (Gardent et al., 2017), as BiRTE publishes them."""

from pathlib import Path

from datasets import Dataset, DatasetDict

from ..processing.rows import ExtractionRow
from .download import Source, cache_folder
from .features import EXTRACTION
from .files import read_json, record_at
from .placement import place_triples
from .splits import present_files

SPLIT_FILES = {"train": "train.json", "validation": "dev.json", "test": "test.json"}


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


def load(name: str, variant: str, data_dir: Path | None) -> DatasetDict:
    """Every sentence with every triple that the files list, repeated ones included."""
    folder = data_dir or SOURCES[name, variant].fetch(cache_folder(name, variant))
    return DatasetDict(
        {
            split: Dataset.from_list(_read(path), features=EXTRACTION)
            for split, path in present_files(folder, SPLIT_FILES).items()
        }
    )


def _read(path: Path) -> list:
    rows: list[ExtractionRow] = []
    for number, record in enumerate(read_json(path), start=1):
        with record_at(path, f"record {number}"):
            text = record["text"]
            rows.append({"text": text, "triples": place_triples(text, record["triple_list"])})
    return rows
