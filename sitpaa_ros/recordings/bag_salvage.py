"""What can still be read of a bag's file that was cut short. rosbags needs a file's end."""

from __future__ import annotations

import io
import shutil
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from lz4 import frame as lz4_frame
from rosbags.rosbag2.storage_mcap import zstd  # type: ignore[attr-defined]  # by Python version

from sitpaa_ros.recordings.files import read_head
from sitpaa_ros.recordings.sqlite_pages import leaf_rows

Stored = tuple[str, str, int, bytes]  # topic, type, nanoseconds, serialised message
MCAP_MAGIC = b"\x89MCAP0\r\n"
_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 3, 4, 5, 6
_LARGEST_RECORD = 256 << 20  # bytes


def salvage(path: Path, scratch: Path) -> Iterator[Stored]:
    return (
        _from_mcap(path) if read_head(path).startswith(MCAP_MAGIC) else _from_sqlite(path, scratch)
    )


def _from_sqlite(path: Path, scratch: Path) -> Iterator[Stored]:
    # Recovery writes to the database, so it works on a copy.
    copy = scratch / "copy.db3"
    for suffix in "", "-wal", "-journal":
        Path(f"{copy}{suffix}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
    topics = {}
    with closing(sqlite3.connect(copy)) as database, suppress(sqlite3.DatabaseError):
        database.execute("PRAGMA writable_schema = ON")  # opens a file that lacks its last pages
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
    for row in leaf_rows(copy):
        match row:
            case [0, int(topic), int(nanoseconds), bytes(data)] if topic in topics:
                name, kind = topics[topic]
                yield name, kind, nanoseconds, data


def _from_mcap(path: Path) -> Iterator[Stored]:
    types: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    with path.open("rb") as file, suppress(struct.error):
        file.seek(len(MCAP_MAGIC))
        for opcode, body in _records(file, top=True):
            if opcode == _SCHEMA:
                types[struct.unpack_from("<H", body)[0]] = _text(body, 2)
            elif opcode == _CHANNEL:
                channel, schema = struct.unpack_from("<HH", body)
                channels[channel] = _text(body, 4), types.get(schema, "")
            elif opcode == _MESSAGE:
                channel, _, logged, _ = struct.unpack_from("<HIqQ", body)
                if channel in channels:
                    yield *channels[channel], logged, body[22:]


def _records(file: IO[bytes], *, top: bool) -> Iterator[tuple[int, bytes]]:
    """Yield the whole records, also those inside a chunk that is itself not whole."""
    while len(start := file.read(9)) == 9 and start[0]:
        opcode, length = struct.unpack("<BQ", start)
        # A writer leaves a chunk's length open until the chunk is full.
        body = file.read(min(length, _LARGEST_RECORD))
        if opcode == _CHUNK and top:
            compression = _text(body, 28)
            packed = body[40 + len(compression) :]
            yield from _records(io.BytesIO(_unpacked(packed, compression)), top=False)
        elif len(body) == length:
            yield opcode, body


def _unpacked(packed: bytes, compression: str) -> bytes:
    if not compression:
        return packed
    unpacker = (
        zstd.ZstdDecompressor() if compression == "zstd" else lz4_frame.LZ4FrameDecompressor()
    )
    try:
        return unpacker.decompress(packed, _LARGEST_RECORD)
    except (zstd.ZstdError, RuntimeError):
        return b""


def _text(body: bytes, offset: int) -> str:
    (length,) = struct.unpack_from("<I", body, offset)
    return body[offset + 4 : offset + 4 + length].decode(errors="replace")
