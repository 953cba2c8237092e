"""Scoring a replay against what really happened."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from sitpaa_ros.recordings.labels import MEANINGS, Interval, interval_at
from sitpaa_ros.replay.fall_onsets import FallOnsets
from sitpaa_ros.replay.records import Record

_SETTLING = 0.4  # s not scored at the start of each label
_FALL_DELAY = 2.0  # s after a fall's end in which an alarm still finds it


class Score:
    """Times are the recording's own or, if they all lie before it, count from its start."""

    def __init__(self, intervals: list[Interval]) -> None:
        self._intervals = intervals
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
        interval = interval_at(self._intervals, t)
        if not interval or t < interval.start + _SETTLING:
            return
        state, posture = MEANINGS[interval.label]
        if kind == "legs" and state:
            self._answers["leg state", state][record["state"]] += 1
        elif kind == "posture" and posture:
            self._answers[f"posture by {record['source']}", posture][record["posture"]] += 1

    def lines(self) -> Iterator[str]:
        if self._origin:
            yield f"score: the labels all end before {self._origin:.1f} s, so they count from then"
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
