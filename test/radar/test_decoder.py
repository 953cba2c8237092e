import csv
import json
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitpaa_ros.devices.radar.decoder import FrameDecoder
from sitpaa_ros.devices.radar.encoder import encode
from sitpaa_ros.devices.radar.wire import MAGIC
from sitpaa_ros.radar.frame import Frame

FIRMWARES = "people_tracking", "out_of_box", "people_counting"


def decode(data, piece=4096):
    decoder, frames = FrameDecoder(), []
    for start in range(0, len(data), piece):
        frames += decoder.feed(data[start : start + piece]) + decoder.feed(b"")
    return frames + decoder.feed(b"", paused=True), decoder


def sample(number, points=5):
    rng = np.random.default_rng(number)
    rows = rng.uniform((1, -1, -1, -2, 3), (5, 1, 1, 2, 30), (points, 5))
    return Frame(rows, np.array([[7, 2.0, 0.5, -0.25, 1.0, 0.0, 0.0]]), number)


@pytest.fixture
def capture(data):
    return lambda name: (data("radar-captures") / f"{name}.bin").read_bytes()


@pytest.fixture
def expected(data):
    with (data("radar-captures") / "expected.csv").open() as file:
        return {row["file"].removesuffix(".bin"): row for row in csv.DictReader(file)}


@pytest.mark.parametrize("piece", [37, 4096, 1 << 30])
def test_real_captures_give_exactly_their_whole_frames(capture, expected, piece):
    for name, row in expected.items():
        frames, decoder = decode(capture(name), piece)
        if name.startswith(("foreign", "pc52")):
            assert (frames, decoder.counts.refused_frames) == ([], int(row["whole_frames"])), name
            continue
        points, tracks = (sum(len(frame[part]) for frame in frames) for part in (0, 1))
        found = [len(frames), decoder.counts.damaged_frames, points, tracks]
        keys = "whole_frames", "damaged_frames", "points", "tracks"
        assert found == [int(row[key]) for key in keys], name


@pytest.mark.parametrize("name", ["pt40_one_track", "pc48_people_counting"])
def test_real_points_and_tracks_come_in_ros_axes(capture, expected, name):
    known = json.loads(expected[name]["sample_frame_2"])
    frame = next(one for one in decode(capture(name))[0] if one.number == known["frame_number"])
    right, ahead, up = known["first_point_xyz"]
    rest = known["first_point"]["doppler"], known["first_point"]["snr"]
    assert frame.points[0] == pytest.approx([ahead, -right, up, *rest], abs=1e-4)
    right, ahead, up = known["tracks"][0]["pos"]
    assert frame.tracks[0, 1:4] == pytest.approx([ahead, -right, up], abs=1e-4)


def test_empty_frames_are_each_an_empty_scene(capture):
    frames, _ = decode(capture("pt40_header_only_frames"))
    assert (len(frames), sum(not len(frame.points) for frame in frames)) == (1600, 1017)


@pytest.mark.parametrize("piece", [1, 7, 4096])
def test_no_frame_comes_twice(capture, piece):
    frames, decoder = decode(capture("pt40_second_site_two_tracks"), piece)
    assert [frame.number for frame in frames] == list(range(1, 201))
    assert decoder.feed(b"", paused=True) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("foreign_1642_vital_signs", "0x02000004 on platform 0xA1642 with TLV types 2, 6"),
        ("foreign_6432", "0x05030002 on platform 0xA6432 with TLV types 301, 302, 306"),
        ("pc52_overhead", "52-byte headers"),
    ],
)
def test_another_firmware_is_named(capture, name, words):
    assert words in decode(capture(name))[1].refusal


def test_a_heat_map_is_skipped_by_its_length(capture):
    frames, _ = decode(capture("oob_6843_sdk36_heatmap"))
    assert [len(frame.points) for frame in frames] == [0] * 39


def test_a_cut_frame_waits_for_the_rest():
    data, decoder = encode(sample(1)), FrameDecoder()
    assert decoder.feed(data[:44], paused=True) == []
    assert [frame.number for frame in decoder.feed(data[44:], paused=True)] == [1]


def test_a_length_need_not_be_a_multiple_of_32():
    data = bytearray(encode(sample(1)).rstrip(b"\xbe"))
    struct.pack_into("<I", data, 12, len(data))
    assert len(data) % 32
    assert len(decode(bytes(data))[0][0].points) == 5


def test_the_older_header_is_not_read_as_statistics():
    posted = bytes.fromhex(
        "0201040306050807040005036c00000043680a000100000000000000000000001831000000000000"
        "0000000001000f53060000003c0000000ad7233c0ad7233cf7cc92396f1283390ad7233d0c41f900"
        "de0a07010c4207ffde0a13010c42f900db0baf000c4407ffe109db00"
    )
    (frame,), _ = decode(posted)
    assert (frame.number, len(frame.points)) == (1, 4)
    assert np.linalg.norm(frame.points[0, :3]) == pytest.approx(0.6955, abs=1e-4)


def test_a_nan_point_is_dropped_with_its_side_info(capture):
    data = bytearray(capture("oob_6843_sdk33"))
    whole = decode(bytes(data))[0][0]
    data[52:56] = b"\x00\x00\xff\xff"
    frames, decoder = decode(bytes(data))
    assert decoder.counts.dropped_points == 1
    assert np.array_equal(frames[0].points, whole.points[1:])


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_encoding_and_decoding_keep_the_frame(firmware):
    (frame,), _ = decode(encode(sample(3), firmware))
    assert frame.points == pytest.approx(sample(3).points, abs=0.06)
    assert firmware == "out_of_box" or np.array_equal(frame.tracks, sample(3).tracks)


@pytest.mark.parametrize("length", [0, 100_000, 0xFFFFFFFF])
def test_a_false_length_neither_waits_nor_allocates(length):
    bad, decoder = bytearray(encode(sample(1))), FrameDecoder()
    struct.pack_into("<I", bad, 12, length)
    assert [one.number for one in decoder.feed(bad + encode(sample(2)))] == [2]
    tracemalloc.start()
    for piece in bad, *[bytes(1 << 16)] * 100:
        decoder.feed(piece)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20
    assert decoder.counts.damaged_frames == 2


@settings(max_examples=150)
@given(st.sampled_from(FIRMWARES), st.integers(0, 300), st.integers(1, 200), st.integers(1, 300))
def test_lost_bytes_cost_only_their_frame(firmware, start, lost, piece):
    first, second, third = (encode(sample(number, 40), firmware) for number in (1, 2, 3))
    frames, _ = decode(first + second[:start] + second[start + lost :] + third, piece)
    assert [frame.number for frame in frames] == [1, 3]


@settings(max_examples=300)
@given(
    st.sampled_from(FIRMWARES),
    st.dictionaries(st.integers(len(MAGIC), 140), st.integers(0, 255), max_size=6),
    st.binary(max_size=60),
)
def test_changed_bytes_never_raise_or_spoil_the_next_frame(firmware, changes, junk):
    data = bytearray(encode(sample(1), firmware))
    for place, value in changes.items():
        data[place] = value
    frames, _ = decode(bytes(data) + junk + encode(sample(2), firmware))
    assert frames[-1].number == 2
    assert all(np.isfinite(frame.points[:, :4]).all() for frame in frames)
