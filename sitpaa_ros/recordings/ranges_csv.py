"""A CSV of ranges: `t`, the four links, and optionally odometry and the true `state`."""

from __future__ import annotations

import csv
import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.legs.person import STATE_NAMES, LegState
from sitpaa_ros.legs.ranges import LINKS, MAX_RANGE, Ranges
from sitpaa_ros.recordings.files import HIGHEST_RATE, written_whole
from sitpaa_ros.recordings.table import Table, open_table

_ODOMETRY = ("x", "y", "yaw")


class Row(NamedTuple):
    ranges: Ranges
    robot: Pose | None  # None where the odometry's cells are empty; ORIGIN itself without them
    state: LegState = LegState.UNKNOWN


def recognises(head: bytes) -> bool:
    return (
        re.search(rb"(left|right)[ _-][ab]\b", head.replace(b"\0", b""), re.IGNORECASE) is not None
    )


def read_rows(path: Path, settings: UwbSettings, *, labelled: bool = False) -> Iterator[Row]:
    """Yield the rows as they are read. Without odometry columns, the sensor is at the origin."""
    with open_table(path, ("t", *LINKS, *(["state"] if labelled else []))) as table:
        missing = [name for name in _ODOMETRY if name not in table.columns]
        if 0 < len(missing) < len(_ODOMETRY):
            raise table.error(f"odometry needs x, y and yaw, but there is no {missing[0]}")
        times, too_long = deque([-math.inf], maxlen=HIGHEST_RATE + 1), 0
        for row in table:
            t = table.number(row, "t")
            if not math.isfinite(t):
                raise table.error("t must be a time in seconds")
            if t < (last := times[-1]):
                raise table.error(f"t goes back from {last} to {t}; sort or split the file")
            times.append(t)
            if len(times) > HIGHEST_RATE and t - times[0] < 0.99:
                raise table.error(f"over {HIGHEST_RATE} rows in a second; t must be in seconds")
            measured = [table.number(row, link) for link in LINKS]
            too_long = too_long + 1 if all(value >= MAX_RANGE for value in measured) else 0
            if too_long > 5:
                raise table.error(f"a range of {measured[0]:g}; ranges must be in metres")
            robot = ORIGIN if missing else Pose(*(table.number(row, name) for name in _ODOMETRY))
            yield Row(
                Ranges.of(t, measured, settings.baseline, settings.offsets),
                robot if math.isfinite(sum(robot)) else None,
                _state(table, row) if labelled else LegState.UNKNOWN,
            )
        if len(times) == 1:
            raise table.error("no rows under the header")


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    with written_whole(path) as draft, draft.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["t", *LINKS, *_ODOMETRY, "state"])
        for ranges, robot, state in rows:
            numbers = (ranges.t, *ranges.metres, *(robot or [math.nan] * 3))
            cells = ["" if math.isnan(number) else round(number, 4) for number in numbers]
            writer.writerow([*cells, state.name.lower()])


def _state(table: Table, row: dict[str, str]) -> LegState:
    name = table.choice(row, "state", STATE_NAMES) if row["state"].strip() else "unknown"
    return LegState[name.upper()]
