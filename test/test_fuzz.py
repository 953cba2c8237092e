"""Damaged input never crashes or hangs a parser, and what is whole after it is still found.

FUZZ_CASES=1000000 gives the long run.
"""

import io
import multiprocessing
import os
import random
import resource
import struct
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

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


def from_file(sample, read, folder):
    path = folder / "input"
    file = path.open("w+b", buffering=0)

    def parse(data):
        file.seek(0)
        file.truncate(file.write(data))
        with suppress(InputError):
            read(path)

    return sample, parse


def profile(folder):
    from sitpaa_ros.devices.radar.profile import read_profile

    sample = b"% a room\r\nsensorStop\r\nprofileCfg 0 60.75 1e3 0x1F # why\r\nsensorStart\r\n"
    return from_file(sample, read_profile, folder)


def hex_dump(folder):
    from sitpaa_ros.recordings import uwb_log

    def read(path):
        if uwb_log.recognises(path.read_bytes()):
            assert all(t >= 0 for t, _ in uwb_log.UwbLog(path, 10.0))

    line = ENCODERS["pans"](123, 456).hex(" ").encode() + b"\n"
    return from_file(2 * line, read, folder)


def labels(folder):
    from sitpaa_ros.recordings.labels import read_labels

    return from_file(b"start_s,end_s,label\n0,1.5,Walking\n2,3,sit-down\n", read_labels, folder)


def settings(folder):
    from sitpaa_ros.config import load_config

    sample = b'/**:\n  follower: &f {ros__parameters: {takeover_axes: [0, 1], base_frame: "a"}}\n'
    return from_file(sample + b"follower: *f\n", load_config, folder)


def npz(folder):
    """The damage is inside the archive, as its checksums would refuse nearly all other."""
    from sitpaa_ros.recordings.point_clouds import read_npz

    arrays = {"points": np.ones((2, 5), "f4"), "frame": np.array([1, 0], "i1"), "t": [0.0, 0.1]}
    members = {name: io.BytesIO() for name in arrays}
    for name, member in members.items():
        np.save(member, arrays[name])
    _, parse = from_file(b"", lambda path: list(read_npz(path)), folder)

    def pack(data):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, member in zip(arrays, data.split(b"|next|"), strict=False):
                archive.writestr(f"{name}.npy", member)
        parse(packed.getvalue())

    return b"|next|".join(member.getvalue() for member in members.values()), pack


def wav(folder):
    import soundfile

    from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
    from sitpaa_ros.recordings.sound import SoundRecording

    soundfile.write(sample := io.BytesIO(), np.ones(20), RATE, format="WAV")
    return from_file(sample.getvalue(), lambda path: SoundRecording(path, SITPAA_CHIRP), folder)


def cloud(_folder):
    from sitpaa_ros.messages.radar import cloud_points

    layout = struct.Struct("<2B2H?" + "HB" * 3)

    def parse(data):
        height, width, point_step, row_step, big, *places = layout.unpack_from(data + bytes(16))
        fields = [
            SimpleNamespace(name=name, offset=offset, datatype=kind)
            for name, offset, kind in zip("xyz", places[::2], places[1::2], strict=True)
        ]
        shape = {"height": height, "width": width, "point_step": point_step, "row_step": row_step}
        message = SimpleNamespace(**shape, fields=fields, is_bigendian=big, data=data[16:])
        with suppress(InputError), np.errstate(invalid="ignore"):
            assert cloud_points(message).shape == (height * width, 5)

    return layout.pack(1, 2, 12, 24, False, 0, 7, 4, 7, 8, 7) + bytes(24), parse


# A library does the parsing of these, and slowly, so they get a tenth of the cases.
OF_LIBRARIES = {"yaml": settings, "npz": npz, "wav": wav}
TARGETS = {
    **{kind: partial(uwb, kind) for kind in ENCODERS},
    "radar": radar,
    "profile": profile,
    "hex": hex_dump,
    "cloud": cloud,
    "csv": table,
    "labels": labels,
    "mcap": partial(cut_bag, "MCAP"),
    "sqlite": partial(cut_bag, "SQLITE3"),
    **OF_LIBRARIES,
}


def fuzz(name, folder):
    sample, parse = TARGETS[name](folder)
    parse(sample)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MORE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60 + CASES // 1000,) * 2)
    chance = random.Random(0)
    for _ in range(CASES // 10 if name in OF_LIBRARIES else CASES):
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
