"""Rows straight from the leaf pages of an SQLite file.

A cut file may lack the pages that lead to its rows, and SQLite then finds none of them.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

_TABLE_LEAF = 0x0D
_INTEGER_SIZES = {0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 7: 8, 8: 0, 9: 0}


def leaf_rows(path: Path) -> Iterator[list[int | bytes]]:
    """Yield the whole rows of every table but the schema. Text comes as bytes, and NULL as 0."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(18)[16:], "big")
        size = 65536 if size == 1 else max(size, 512)
        for number in range(2, path.stat().st_size // size + 1):
            page = _page(file, number, size)
            if page[0] != _TABLE_LEAF:
                continue
            with suppress(struct.error, IndexError, KeyError):
                for start in struct.unpack_from(
                    f">{struct.unpack_from('>H', page, 3)[0]}H", page, 8
                ):
                    yield _columns(_payload(file, page, start))


def _page(file: IO[bytes], number: int, size: int) -> bytes:
    file.seek(max(number - 1, 0) * size)
    return file.read(size)


def _payload(file: IO[bytes], page: bytes, start: int) -> bytes:
    """A long row goes on in a chain of further pages."""
    size = len(page)
    length, start = _varint(page, start)
    _, start = _varint(page, start)
    if length <= size - 35:
        return page[start : start + length]
    least = (size - 12) * 32 // 255 - 23
    local = least + (length - least) % (size - 4)
    end = start + (local if local <= size - 35 else least)
    parts, (following,), visited = [page[start:end]], struct.unpack_from(">I", page, end), set()
    while following and following not in visited:
        visited.add(following)
        overflow = _page(file, following, size)
        parts.append(overflow[4:])
        (following,) = struct.unpack_from(">I", overflow)
    return b"".join(parts)[:length]


def _columns(payload: bytes) -> list[int | bytes]:
    header_end, at = _varint(payload, 0)
    start, columns = header_end, list[int | bytes]()
    while at < header_end:
        kind, at = _varint(payload, at)
        end = start + ((kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES[kind])
        if end > len(payload):
            raise IndexError("the row is cut")
        value = payload[start:end]
        columns.append(
            value if kind >= 12 else int.from_bytes(value, "big", signed=True) + (kind == 9)
        )
        start = end
    return columns


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    return value << 8 | data[at + 8], at + 9
