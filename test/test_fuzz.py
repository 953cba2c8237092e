"""Damaged input never crashes or hangs a parser, and what is whole after it is still found.

FUZZ_CASES=1000000 gives the long run.
"""

import io
import multiprocessing
import os
import random
import resource
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from uwb_streams import ENCODERS

from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.errors import InputError

CASES = int(os.environ.get("FUZZ_CASES", 3000))
MORE_MEMORY = 512 << 20  # bytes


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        length = chance.choice([1, 1, 2, 4, 40])
        insert = chance.choice(
            [b"", chance.randbytes(length), b"\xff" * length, data[other : other + length]]
        )
        data[start : start + chance.choice([0, length, length, len(data)])] = insert
    return bytes(data)


def uwb(kind, _folder):
    protocol, sample = PROTOCOLS[kind](10.0), ENCODERS[kind](123, 456)
    # A false LinkTrack header can claim up to 3,435 bytes.
    whole = b"\r\n" + ENCODERS[kind](777, 888) + bytes(3500 * (kind == "linktrack"))

    def parse(data):
        assert [7.77, 8.88] in [list(one.ranges.values()) for one in protocol.decode(data + whole)]

    return sample, parse


def radar(_folder):
    from sitpaa_ros.devices.radar.decoder import FrameDecoder
    from sitpaa_ros.devices.radar.encoder import encode
    from sitpaa_ros.radar.frame import Frame

    points = np.array([[2.0, 0.1 * i, 0.3, 0.5, 20.0] for i in range(6)])
    whole = encode(Frame(points[:3], number=77))

    def parse(data):
        decoder = FrameDecoder()
        frames = decoder.feed(data + whole) + decoder.feed(b"", paused=True)
        assert (frames[-1].number, len(frames[-1].points)) == (77, 3)

    return encode(Frame(points, number=1)), parse


def table(_folder):
    from sitpaa_ros.recordings.table import Table

    def parse(data):
        with suppress(InputError):
            text = io.StringIO(data.decode(errors="replace"), newline="")
            rows = Table(Path("a.csv"), text, ["t", "a"])
            assert all(isinstance(rows.number(row, "a"), float) for row in rows)

    return b'Run 1\r\nT (s);A\r\n0,1;"2,5"\r\n\r\n0,2;\r\n# end\r\n', parse


def cut_bag(storage, folder):
    from rosbags.rosbag2 import StoragePlugin, Writer

    from sitpaa_ros.recordings.bag_salvage import salvage
    from sitpaa_ros.recordings.bag_topics import typestore
    from sitpaa_ros.recordings.sqlite_pages import leaf_rows

    with Writer(folder / "bag", version=9, storage_plugin=StoragePlugin[storage]) as writer:
        topic = writer.add_connection("/a", "std_msgs/msg/Bool", typestore=typestore())
        for size in 5, 40, 5000 if storage == "SQLITE3" else 9:
            writer.write(topic, size, bytes(size))
    (path,) = set((folder / "bag").iterdir()) - {folder / "bag/metadata.yaml"}
    content, file = path.read_bytes(), path.open("r+b", buffering=0)
    # For SQLite: the header, and the pages of the messages with their overflow.
    head = content[:8] if storage == "MCAP" else content[:4096]
    sample = content[8:600] if storage == "MCAP" else content[5 * 4096 : 6 * 4096]

    def parse(data):
        file.seek(0)
        file.truncate(file.write(head + data + (b"" if storage == "MCAP" else content[-4096:])))
        found = salvage(path, folder) if storage == "MCAP" else leaf_rows(path)
        assert sum(1 for _ in found) < 3000

    return sample, parse


TARGETS = {
    **{kind: partial(uwb, kind) for kind in ENCODERS},
    "radar": radar,
    "csv": table,
    "mcap": partial(cut_bag, "MCAP"),
    "sqlite": partial(cut_bag, "SQLITE3"),
}


def fuzz(name, folder):
    sample, parse = TARGETS[name](folder)
    parse(sample)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MORE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60 + CASES // 1000,) * 2)
    chance = random.Random(0)
    for _ in range(CASES):
        data = damaged(sample, chance)
        try:
            parse(data)
        except Exception as error:
            raise AssertionError(data[:600]) from error


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser(name, tmp_path):
    process = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, tmp_path))
    process.start()
    process.join(120 + CASES / 200)
    process.kill()
    assert process.exitcode == 0
