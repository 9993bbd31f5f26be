"""The files in a folder or an archive."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .files import check_size

MAX_ARCHIVE_MEMBERS = 1_000_000


@contextmanager
def files_at(path: Path) -> Iterator[list[Any]]:
    """The file itself, or the visible files in the folder or the ZIP archive, in order."""
    if path.suffix.lower() != ".zip":
        yield files_in(path) if path.is_dir() else [path]
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_size(f"{path}, unpacked,", sum(member.file_size for member in members))
            if len(members) > MAX_ARCHIVE_MEMBERS:
                raise ValueError(f"{path} holds over {MAX_ARCHIVE_MEMBERS:,} files.")
            root = zipfile.Path(archive)
            names = sorted(member.filename for member in members if not member.is_dir())
            yield [root / name for name in names if _is_visible(name.split("/"))]
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last: it has a password
        raise ValueError(f"{path} cannot be unpacked: {error}.") from None


def files_in(folder: Path) -> list[Path]:
    """The visible files in a folder and below it, in order."""

    def fail(error: OSError) -> None:
        raise error

    found, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        seen.add(Path(parent).resolve())  # a link may lead back
        folders[:] = [
            n for n in folders if _is_visible([n]) and Path(parent, n).resolve() not in seen
        ]
        found += [Path(parent, name) for name in names if _is_visible([name])]
    return sorted(found)


def _is_visible(parts: Any) -> bool:
    return not any(part.startswith((".", "__MACOSX", "~$")) for part in parts)
