"""Radar recordings: captures of the data port, and point clouds in `.npz` files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sitpaa_ros.devices.radar.decoder import FrameDecoder
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.frame import MOST_POINTS, NO_POINTS, Frame, from_ti_axes, to_ti_axes
from sitpaa_ros.recordings.files import written_whole

Stamped = tuple[float, Frame]

LARGEST_NPZ = 2 << 30  # bytes, unpacked; over a day of dense clouds
_LONGEST_LOSS = 100_000  # frames; a larger step of the counter is a restart or damage
_LONGEST_LEAD_IN = 1 << 24  # bytes before the first whole frame
_ARRAYS = "points", "frame", "t", "velocity"
_PIECE = 1 << 16


def is_npz(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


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


def read_npz(path: Path) -> Iterator[Stamped]:
    """Yield each frame, empty ones too. With a `velocity` array the rows are tracks."""
    arrays = _load(path)
    if fault := _fault(arrays):
        raise InputError(f"{path}: {fault}")
    times, numbers = arrays["t"], arrays["frame"].astype(np.int64)
    order = np.argsort(numbers, kind="stable")
    starts = np.searchsorted(numbers[order], np.arange(len(times) + 1))
    if len(times) and (most := np.diff(starts).max()) > MOST_POINTS:
        raise InputError(f"{path}: a frame has {most:,} points, over the limit of {MOST_POINTS:,}")
    for number, t in enumerate(times):
        chosen = order[starts[number] : starts[number + 1]]
        rows = from_ti_axes(arrays["points"][chosen])
        if "velocity" in arrays:
            velocity = from_ti_axes(np.nan_to_num(arrays["velocity"][chosen]))
            tracks = np.column_stack([np.arange(len(rows)), rows[:, :3], velocity])
            yield float(t), Frame(NO_POINTS, tracks, number)
        else:
            yield float(t), Frame(rows, number=number)


def write_npz(path: Path, frames: Sequence[Stamped]) -> None:
    """Save the frames' points as `read_npz` reads them."""
    points = np.concatenate([frame.points for _, frame in frames])
    numbers = np.repeat(np.arange(len(frames)), [len(frame.points) for _, frame in frames])
    with written_whole(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            points=to_ti_axes(points).astype(np.float32),
            frame=numbers.astype(np.int32),
            t=np.array([t for t, _ in frames]),
        )


def _load(path: Path) -> dict[str, Array]:
    with path.open("rb") as file:
        try:
            with np.load(file) as archive:
                size = sum(member.file_size for member in archive.zip.infolist())
                if size <= LARGEST_NPZ:
                    return {name: archive[name] for name in _ARRAYS if name in archive}
        except Exception as error:  # zipfile, zlib and NumPy's header parser share no narrower base
            raise InputError(f"{path}: not a readable .npz file: {error}") from error
    raise InputError(f"{path}: unpacks to {size:,} bytes, over the limit of {LARGEST_NPZ:,}")


def _fault(arrays: dict[str, Array]) -> str | None:
    for name in "points", "frame", "t", *arrays:
        if not isinstance(arrays.get(name), np.ndarray) or arrays[name].dtype.kind not in "fiu":
            return f"no array of numbers named {name!r}; point clouds need points, frame and t"
    points, numbers, times = arrays["points"], arrays["frame"], arrays["t"]
    if points.ndim != 2 or points.shape[1] != 5:
        return f"points has the shape {points.shape}, not N x 5: x, y, z, Doppler and SNR"
    if numbers.shape != (len(points),) or times.ndim != 1:
        return "frame needs one number for each row of points, and t one time for each frame"
    if "velocity" in arrays and arrays["velocity"].shape != (len(points), 3):
        return "velocity needs three numbers for each row of points"
    if len(bad := np.flatnonzero(~np.isin(numbers, np.arange(len(times))))):
        return f"frame[{bad[0]}] is {numbers[bad[0]]}, but t has {len(times)} times"
    if len(bad := np.flatnonzero(~np.isfinite(times))):
        return f"t[{bad[0]}] is not a finite number"
    if len(bad := np.flatnonzero(times[1:] < times[:-1])):
        return f"t[{bad[0] + 1}] is earlier than the time before it"
    return None
