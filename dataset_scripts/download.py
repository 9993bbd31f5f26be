"""Fetching a benchmark's files from a pinned commit."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from huggingface_hub import cached_assets_path, is_offline_mode

from .files import replacing

RAW_GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    """Files in a GitHub repository.

    Args:
        repository: `owner/name`.
        commit: The commit that the files are read at.
        folder: Their folder in the repository.
        files: Each file's path below `folder`, and its checksum as `git hash-object` gives it.
    """

    repository: str
    commit: str
    folder: str
    files: Mapping[str, str]

    def fetch(self, into: Path) -> Path:
        """Download into a folder whatever it lacks, and return the folder."""
        for name, checksum in self.files.items():
            path = into / name
            if not path.is_file() or git_blob_id(path.read_bytes()) != checksum:
                location = PurePosixPath(self.repository, self.commit, self.folder, name)
                _download(f"{RAW_GITHUB}/{location}", path, checksum)
        return into


def cache_folder(benchmark: str, variant: str) -> Path:
    """Where a benchmark's files are kept, inside the Hugging Face cache."""
    return cached_assets_path("triplekit", benchmark, variant)


def git_blob_id(data: bytes) -> str:
    """The checksum by which git, and so GitHub, knows a file."""
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def _download(url: str, path: Path, checksum: str) -> None:
    try:
        if is_offline_mode():
            raise OSError("HF_HUB_OFFLINE is set")
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            data = response.read()
        if git_blob_id(data) != checksum:
            raise OSError("its checksum is wrong")
    except (OSError, HTTPException) as error:
        raise OSError(
            f"Could not download {url} ({error}). Save that file as {path}, "
            "or give the folder that holds the benchmark's files as data_dir."
        ) from error
    with replacing(path) as draft:  # other processes may be reading
        draft.write_bytes(data)
