"""A radar's point clouds in an `.npz` file: `points`, the `frame` of each, and each frame's `t`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.frame import MOST_POINTS, NO_POINTS, Frame, Stamped, from_ti_axes, to_ti_axes
from sitpaa_ros.recordings.files import HIGHEST_RATE, written_whole
from sitpaa_ros.recordings.npz import StoredArray, open_npz

_NEEDED = "points", "frame", "t"


def is_npz(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def read_npz(path: Path) -> Iterator[Stamped]:
    """Yield each frame, empty ones too. With a `velocity` array the rows are tracks."""
    with open_npz(path, (*_NEEDED, "velocity")) as arrays:
        try:
            _check_shapes(arrays)
            times = _times(arrays["t"])
            sizes, in_order = _frame_sizes(arrays["frame"], len(times))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        points, velocities = arrays["points"], arrays.get("velocity")
        if not in_order:
            order = np.argsort(arrays["frame"].read(points.shape[0]), kind="stable")
            for array in filter(None, (points, velocities)):
                array.reorder(order)
        for number, (t, size) in enumerate(zip(map(float, times), map(int, sizes), strict=True)):
            rows = from_ti_axes(points.read(size))
            if velocities:
                velocity = from_ti_axes(np.nan_to_num(velocities.read(size)))
                tracks = np.column_stack([np.arange(size), rows[:, :3], velocity])
                yield t, Frame(NO_POINTS, tracks, number)
            else:
                yield t, Frame(rows, number=number)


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


def _check_shapes(arrays: dict[str, StoredArray]) -> None:
    for name in *_NEEDED, *arrays:
        if name not in arrays or not arrays[name].holds_numbers:
            raise InputError(
                f"no array of numbers named {name!r}; point clouds need points, frame and t"
            )
    points, numbers, times = (arrays[name].shape for name in _NEEDED)
    if points[1:] != (5,):
        raise InputError(f"points has the shape {points}, not N x 5: x, y, z, Doppler and SNR")
    if numbers != points[:1] or len(times) != 1:
        raise InputError(
            "frame needs one number for each row of points, and t one time for each frame"
        )
    if "velocity" in arrays and arrays["velocity"].shape != (points[0], 3):
        raise InputError("velocity needs three numbers for each row of points")


def _times(stored: StoredArray) -> Array:
    times = stored.read(stored.shape[0])
    if len(bad := np.flatnonzero(~np.isfinite(times))):
        raise InputError(f"t[{bad[0]}] is not a finite number")
    if len(bad := np.flatnonzero(times[1:] < times[:-1])):
        raise InputError(f"t[{bad[0] + 1}] is earlier than the time before it")
    if len(bad := np.flatnonzero(times[HIGHEST_RATE:] - times[:-HIGHEST_RATE] < 0.99)):
        raise InputError(f"from t[{bad[0]}], over {HIGHEST_RATE} frames come in a second")
    return times


def _frame_sizes(numbers: StoredArray, frames: int) -> tuple[Array, bool]:
    """Count each frame's rows, and tell whether the rows are in the order of their frames."""
    sizes, in_order, last = np.zeros(frames, int), True, 0
    for first, block in numbers.blocks():
        if len(bad := np.flatnonzero((block < 0) | (block >= frames) | (block != block.round()))):
            raise InputError(
                f"frame[{first + bad[0]}] is {block[bad[0]]}, but t has {frames} times"
            )
        whole = block.astype(int)
        np.add.at(sizes, whole, 1)
        in_order, last = in_order and bool(np.all(np.diff(whole, prepend=last) >= 0)), whole[-1]
    if (most := sizes.max(initial=0)) > MOST_POINTS:
        raise InputError(f"a frame has {most:,} points, over the limit of {MOST_POINTS:,}")
    return sizes, in_order
