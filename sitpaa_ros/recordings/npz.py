"""Reading the arrays of an `.npz` file some rows at a time. NumPy reads only whole ones."""

from __future__ import annotations

import io
import math
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

LARGEST = 2 << 30  # bytes, unpacked; over a day of dense clouds
_BLOCK = 1 << 16  # rows


class StoredArray:
    """An array of numbers. `read` goes through its rows once."""

    def __init__(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
        self._archive, self._member = archive, member
        self._start()

    @property
    def holds_numbers(self) -> bool:
        return self.dtype.kind in "fiu"

    def read(self, rows: int) -> Array:
        data = self._file.read(self._bytes(rows, *self.shape[1:]))
        return np.frombuffer(data, self.dtype).reshape(-1, *self.shape[1:])

    def blocks(self) -> Iterator[tuple[int, Array]]:
        """Yield each block of rows with its first row's index, and leave the rows unread."""
        for first in range(0, self.shape[0], _BLOCK):
            yield first, self.read(_BLOCK)
        self._start()  # Python 3.12's zipfile seeks wrongly while several members are open

    def reorder(self, order: Array) -> None:
        """This takes the whole array into memory."""
        self._hold(self.read(self.shape[0])[order])

    def _start(self) -> None:
        file = self._archive.open(self._member)
        first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        self.shape, by_column, self.dtype = read_header(file)
        self._file: IO[bytes] = file
        if not self.holds_numbers:
            return
        size = self._member.file_size - file.tell()
        if min(self.shape, default=0) < 0 or size != self._bytes(*self.shape):
            raise ValueError("an array does not have the size that its header gives")
        if by_column:
            self._hold(np.frombuffer(file.read(), self.dtype).reshape(self.shape, order="F"))

    def _hold(self, whole: Array) -> None:
        self._file = io.BytesIO(whole.tobytes())

    def _bytes(self, *shape: int) -> int:
        return math.prod(shape) * self.dtype.itemsize


@contextmanager
def open_npz(path: Path, names: Collection[str]) -> Iterator[dict[str, StoredArray]]:
    """Yield those of the named arrays that the file has, once it is known to be whole."""
    with path.open("rb") as file, ExitStack() as cleanup:
        try:
            archive = cleanup.enter_context(zipfile.ZipFile(file))
            if (size := sum(member.file_size for member in archive.infolist())) > LARGEST:
                raise ValueError(f"it unpacks to {size:,} bytes, over the limit of {LARGEST:,}")
            if damaged := archive.testzip():
                raise ValueError(f"{damaged} is damaged")
            arrays = {
                name: StoredArray(archive, member)
                for member in archive.infolist()
                if (name := member.filename.removesuffix(".npy")) in names
            }
        except Exception as error:  # zipfile, zlib and NumPy's header parser share no narrower base
            raise InputError(f"{path}: not a readable .npz file: {error}") from error
        yield arrays
