"""Radar recordings: captures of the data port, or else point clouds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from sitpaa_ros.devices.radar.decoder import FrameDecoder
from sitpaa_ros.errors import InputError
from sitpaa_ros.radar.frame import Frame, Stamped
from sitpaa_ros.recordings.point_clouds import is_npz, read_npz

_LONGEST_LOSS = 100_000  # frames; a larger step of the counter is a restart or damage
_LONGEST_LEAD_IN = 1 << 24  # bytes before the first whole frame
_PIECE = 1 << 16


def read_frames(path: Path, frame_period: float) -> Iterator[Stamped]:
    return read_npz(path) if is_npz(path) else read_capture(path, frame_period, FrameDecoder())


def read_capture(path: Path, frame_period: float, decoder: FrameDecoder) -> Iterator[Stamped]:
    """Yield the whole frames. `decoder` keeps the counts."""
    return timed(_decoded(path, decoder), frame_period)


def timed(frames: Iterable[Frame], frame_period: float) -> Iterator[Stamped]:
    """Time frames by the board's counter, from 0."""
    periods, previous = 0, None
    for frame in frames:
        if previous is not None:
            step = frame.number - previous
            periods += step if 0 < step < _LONGEST_LOSS else 1
        previous = frame.number
        yield periods * frame_period, frame


def _decoded(path: Path, decoder: FrameDecoder) -> Iterator[Frame]:
    counts = decoder.counts
    with path.open("rb") as file:
        while counts.frames or (counts.refused_frames < 50 and file.tell() < _LONGEST_LEAD_IN):
            piece = file.read(_PIECE)
            yield from decoder.feed(piece, paused=not piece)
            if not piece:
                break
        if not counts.frames:
            cause = decoder.refusal or f"no whole radar frame, and {counts.damaged_frames} damaged"
            raise InputError(f"{path}: bytes 0 to {file.tell():,}: {cause}")
