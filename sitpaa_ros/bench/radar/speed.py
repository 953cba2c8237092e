"""CPU time of decoding, and of the way from points to posture, on real captures."""

from __future__ import annotations

import math
import struct
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.radar.realism import CAPTURE_MOUNT
from sitpaa_ros.bench.scores import table
from sitpaa_ros.devices.radar import wire
from sitpaa_ros.devices.radar.decoder import FrameDecoder
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.paper import WINDOW
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.recordings.radar import read_frames

_DECODED = (
    *("pt40_one_track", "pt40_long_up_to_two_tracks", "pt40_three_then_one_track"),
    *("pt40_second_site_two_tracks", "pt40_no_tracks_clutter", "pt40_header_only_frames"),
    *("oob_1843_walk", "oob_6843_sdk33"),
)
_TRACKED = _DECODED[:4]
_ROUNDS = 7
_PIECE = 4096  # bytes


def decoding_report(captures: Path) -> str:
    totals = {}
    for name in _DECODED:
        data = (captures / f"{name}.bin").read_bytes()
        times = _best_times(partial(_decode, data), partial(_decode_plainly, data))
        totals[name] = np.array([_decode(data), *times])
    totals["all"] = np.sum(list(totals.values()), axis=0)
    rows = [
        [name, f"{frames / ours:,.0f}", f"{frames / plain:,.0f}", f"{plain / ours:.1f}"]
        for name, (frames, ours, plain) in totals.items()
    ]
    return table("Frames decoded in a second", ["capture", "ours", "struct loop", "ratio"], rows)


def posture_report(captures: Path) -> str:
    from sitpaa_ros.training.radar import recurrent

    rng = np.random.default_rng(0)
    window = rng.normal(size=(1, WINDOW, 7)).astype(np.float32)
    lstm = recurrent.one_thread_runner(recurrent.train("lstm", window, np.zeros(1, int), 1), window)
    rows = []
    for name in _TRACKED:
        frames = list(read_frames(captures / f"{name}.bin", CAPTURE_MOUNT.frame_period))
        people = _follow(frames)
        ours, theirs = _best_times(partial(_follow, frames), partial(lstm, 500))
        ours, theirs = ours / len(frames), theirs / 500
        costs = f"{1e6 * ours:.0f}", f"{1e6 * theirs:.0f}", f"{ours / theirs:.2f}"
        rows.append([name, f"{people / len(frames):.1f}", *costs])
    header = ["capture", "people a frame", "points to posture", "LSTM, one window", "ratio"]
    return table("CPU time for a frame, µs", header, rows)


def _best_times(*tasks: Callable[[], object]) -> list[float]:
    """The tasks take turns, so that a busy machine slows them alike."""
    times = np.zeros((_ROUNDS, len(tasks)))
    for turn, index in np.ndindex(times.shape):
        started = time.process_time()
        tasks[index]()
        times[turn, index] = time.process_time() - started
    return list(times.min(axis=0))


def _follow(frames: Sequence[Stamped]) -> int:
    chain = load_chain(CAPTURE_MOUNT, RadarPostureSettings())
    return sum(len(chain.step(t, frame)) for t, frame in frames)


def _decode(data: bytes) -> int:
    decoder = FrameDecoder()
    for start in range(0, len(data), _PIECE):
        decoder.feed(data[start : start + _PIECE])
    return decoder.counts.frames


def _decode_plainly(data: bytes) -> int:
    """The baseline: the whole file at once, with `struct` for each point and track."""
    frames = []
    for piece in data.split(wire.MAGIC)[1:]:
        frame = wire.MAGIC + piece
        if len(frame) < wire.HEADER.size:
            continue
        _, _, length, *_, count, _ = wire.HEADER.unpack_from(frame)
        if length > len(frame):
            continue
        offset, rows = wire.HEADER.size, []
        while count and offset + wire.TLV.size <= length:
            kind, size = wire.TLV.unpack_from(frame, offset)
            offset, count = offset + wire.TLV.size + size, count - 1
            if offset <= length:
                rows.append(_rows_plainly(kind, frame[offset - size : offset]))
        frames.append(np.array(rows[0]) if rows else None)
    return len(frames)


def _rows_plainly(kind: int, payload: bytes) -> list[tuple[float, ...]]:
    if kind != wire.COMPRESSED_POINTS:
        layout = {wire.DETECTED_POINTS: "<4f", wire.SIDE_INFO: "<2h", wire.TRACKS: "<I27f"}.get(
            kind
        )
        return list(struct.iter_unpack(layout, payload)) if layout else []
    units, rows = wire.UNITS.unpack_from(payload), list[tuple[float, ...]]()
    for up, right, doppler, far, snr in wire.COMPRESSED_POINT.iter_unpack(
        payload[wire.UNITS.size :]
    ):
        elevation, azimuth, distance = up * units[0], right * units[1], far * units[3]
        level, z = distance * math.cos(elevation), distance * math.sin(elevation)
        x, y = level * math.cos(azimuth), -level * math.sin(azimuth)
        rows.append((x, y, z, doppler * units[2], snr * units[4]))
    return rows
