"""What a person really did in a recording: a CSV of `start_s`, `end_s` and `label`."""

from __future__ import annotations

import csv
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import written_whole
from sitpaa_ros.recordings.table import open_table

_COLUMNS = "start_s", "end_s", "label"
_ROUNDING = 1e-6  # s by which two intervals may overlap
# Each label's leg state and posture; None where it says nothing of that.
MEANINGS = {
    "stopped": ("stopped", "standing"),
    "walking": ("walking", "standing"),
    "lingering": ("lingering", "standing"),
    **dict.fromkeys(("sit_stand", "sit_down", "stand_up"), ("sit_stand", None)),
    **dict.fromkeys(("seated", "sitting"), ("stopped", "sitting")),
    "standing": (None, "standing"),
    "lying": (None, "lying"),
    **dict.fromkeys(("fall", "other"), (None, None)),
}


class Interval(NamedTuple):
    start: float
    end: float
    label: str


def read_labels(path: Path) -> list[Interval]:
    """Return one or more intervals, in the order of time."""
    lines = {}
    with open_table(path, _COLUMNS) as table:
        for row in table:
            start, end = table.number(row, "start_s"), table.number(row, "end_s")
            label = table.choice(row, "label", MEANINGS)
            if not start < end:
                raise table.error("start_s must be a time before end_s")
            lines[table.line] = Interval(start, end, label)
    if not lines:
        raise InputError(f"{path}: no rows under the header")
    for earlier, later in pairwise(sorted(lines, key=lines.__getitem__)):
        if lines[later].start < lines[earlier].end - _ROUNDING:
            raise InputError(f"{path}, line {later}: this interval overlaps that of line {earlier}")
    return sorted(lines.values())


def write_labels(path: Path, intervals: Iterable[Interval]) -> None:
    with written_whole(path) as draft, draft.open("w", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *intervals])


def interval_at(intervals: Sequence[Interval], t: float) -> Interval | None:
    latest = bisect_right(intervals, t, key=lambda one: one.start) - 1
    return intervals[latest] if latest >= 0 and t < intervals[latest].end else None
