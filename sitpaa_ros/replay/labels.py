"""Scoring a replay against a CSV of what really happened: `start_s`, `end_s`, `label`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.table import open_table
from sitpaa_ros.replay.fall_onsets import FallOnsets
from sitpaa_ros.replay.records import Record
from sitpaa_ros.settings import refuse_unknown

_SETTLING = 0.4  # s not scored at the start of each label
_FALL_DELAY = 2.0  # s after a fall's end in which an alarm still finds it
# Each label's leg state and posture. None is not scored.
_MEANINGS = {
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
    intervals = []
    with open_table(path, ("start_s", "end_s", "label")) as table:
        for row in table:
            label = re.sub(r"[ /-]", "_", row["label"].strip().lower())
            start, end = table.number(row, "start_s"), table.number(row, "end_s")
            try:
                refuse_unknown("label", [label], _MEANINGS)
            except InputError as error:
                raise table.error(str(error)) from error
            if not start < end:
                raise table.error("start_s must be a time before end_s")
            intervals.append(Interval(start, end, label))
    if not intervals:
        raise InputError(f"{path}: no rows under the header")
    intervals.sort()
    for earlier, later in pairwise(intervals):
        if later.start < earlier.end - 1e-6:
            raise InputError(f"{path}: two labels overlap at {later.start:g} s")
    return intervals


class Score:
    """Times are the recording's own or, if they all lie before it, count from its start."""

    def __init__(self, intervals: list[Interval]) -> None:
        self._intervals, self._starts = intervals, [one.start for one in intervals]
        self._origin: float | None = None
        self._answers: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._found: set[Interval] = set()
        self._onsets = FallOnsets()
        self._false_alarms = 0

    def add(self, record: Record) -> None:
        if self._origin is None:
            self._origin = record["t"] if record["t"] > self._intervals[-1].end else 0.0
        t, kind = record["t"] - self._origin, record["kind"]
        if self._onsets.step(record):
            self._add_alarm(t)
        start, end, label = self._intervals[max(bisect_right(self._starts, t) - 1, 0)]
        if not start + _SETTLING <= t < end:
            return
        state, posture = _MEANINGS[label]
        if kind == "legs" and state:
            self._answers["leg state", state][record["state"]] += 1
        elif kind == "posture" and posture:
            self._answers[f"posture by {record['source']}", posture][record["posture"]] += 1

    def lines(self) -> Iterator[str]:
        recalls: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for (what, truth), answers in sorted(self._answers.items()):
            recalls[what][truth] = answers[truth] / sum(answers.values())
        for what, by_truth in recalls.items():
            each = ", ".join(f"{truth} {share:.0%}" for truth, share in by_truth.items())
            balanced = sum(by_truth.values()) / len(by_truth)
            yield f"score, {what}: {balanced:.1%} balanced accuracy ({each})"
        in_place = [
            self._answers["leg state", state] for state in ("stopped", "lingering", "sit_stand")
        ]
        if total := sum(sum(answers.values()) for answers in in_place):
            share = sum(answers["walking"] for answers in in_place) / total
            yield f"score, not walking but called walking: {share:.1%}"
        falls = sum(one.label == "fall" for one in self._intervals)
        if falls or self._false_alarms:
            yield f"score, falls: {len(self._found)} of {falls}, {self._false_alarms} false alarms"
        elif not recalls:
            yield "score: no result lies within the labels' times"

    def _add_alarm(self, t: float) -> None:
        falls = {
            one
            for one in self._intervals
            if one.label == "fall" and one.start <= t <= one.end + _FALL_DELAY
        }
        self._found |= falls
        self._false_alarms += not falls
