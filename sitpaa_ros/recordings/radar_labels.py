"""What a person did in a radar recording: a CSV of `start_s`, `end_s` and `label`."""

from collections.abc import Collection
from pathlib import Path

from sitpaa_ros.recordings.table import open_table

Interval = tuple[float, float, str]


def read_labels(path: Path, known: Collection[str]) -> list[Interval]:
    intervals: list[Interval] = []
    with open_table(path, ("start_s", "end_s", "label")) as table:
        for row in table:
            start, end = table.number(row, "start_s"), table.number(row, "end_s")
            label = row["label"].strip().lower()
            if label not in known:
                raise table.error(f"label is {label[:30]!r}; use one of {', '.join(known)}")
            if not start < end:
                raise table.error("start_s must be a time before end_s")
            if any(start < other[1] and other[0] < end for other in intervals):
                raise table.error("this interval overlaps an earlier one")
            intervals.append((start, end, label))
    return intervals
