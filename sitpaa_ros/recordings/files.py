"""Writing users' files whole or not at all, and finding the public data sets."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitpaa_ros.errors import InputError

HIGHEST_RATE = 1000  # rounds or frames in a second; the fastest devices send 200


def refuse_existing(path: Path, *, force: bool) -> None:
    """Call this before long work, so that the work is not lost at its end."""
    if path.exists() and not force:
        raise InputError(f"{path}: already exists; name another place, or pass --force")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def data_folder(name: str) -> Path:
    """Return one folder of the public data sets."""
    folder = Path(os.environ.get("SITPAA_DATA", "../shared/data"), name)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; point SITPAA_DATA at the public data sets")
    return folder


def read_head(path: Path) -> bytes:
    """Return enough of a file to tell its kind."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a plain file; save the stream to one first")
    with path.open("rb") as file:
        return file.read(65536)
