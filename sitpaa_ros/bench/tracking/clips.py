"""Real scans with people marked in them, and simulated ranges to one of those people."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Array, Odometry, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.sim.uwb import ErrorTrace, UwbErrors, true_ranges
from sitpaa_ros.tracking.scan import Scan

_LONGEST_GAP = 1.0  # s between two marks, across which the person's place is interpolated
_KNEES, _SWING, _CADENCE = 0.55, 0.08, 0.9  # m high, m either way, and strides a second
_HIPS = 0.1  # m to either side


@dataclass(frozen=True)
class Clip:
    scans: list[Scan]
    odometry: list[Odometry]  # empty if the recording has none
    scanner: Pose
    marks: Array  # rows of the scan's number, the person's id, and x and y in the odometry frame

    @classmethod
    def read(cls, path: Path) -> Clip:
        with np.load(path) as file:
            stored = {name: file[name].astype(float) for name in file}
        (first, *_, last), (nearest, farthest) = (
            stored["angles"].tolist(),
            stored["range_limits"].tolist(),
        )
        limits = first, (last - first) / (len(stored["angles"]) - 1), nearest, farthest
        scans = [
            Scan(t, *limits, ranges)
            for t, ranges in zip(stored["t"].tolist(), stored["ranges"], strict=True)
        ]
        rows = stored.get("odom", np.empty((0, 6))).tolist()
        odometry = [
            Odometry(t, Pose(x, y, yaw), moving=bool(v or w)) for t, x, y, yaw, v, w in rows
        ]
        scanner = Pose(*stored.get("scanner_pose", np.zeros(3)).tolist())
        clip = cls(scans, odometry, scanner, stored.get("people", np.empty((0, 4))))
        for mark in clip.marks:
            mark[2:] = clip.robot(scans[int(mark[0])].t).compose(scanner).to_parent(*mark[2:])
        return clip

    def robot(self, t: float) -> Pose:
        """Return the pose of the nearest odometry."""
        after = bisect(self.odometry, t, key=lambda one: one.t)
        around = self.odometry[max(after - 1, 0) : after + 1]
        return min(around, key=lambda one: abs(one.t - t)).pose if around else ORIGIN

    def marks_of(self, person: float) -> Array:
        return self.marks[self.marks[:, 1] == person]

    def ranges_to(self, person: float, errors: UwbErrors, seed: int) -> list[Ranges]:
        """Return a round at each scan. The marks give no legs, so the knees swing at one pace."""
        marks = self.marks_of(person)
        marked = np.array([self.scans[int(scan)].t for scan in marks[:, 0]])
        start = self.scans[0].t
        trace = ErrorTrace(errors, self.scans[-1].t - start, np.random.default_rng(seed))
        rounds = []
        for t in (scan.t for scan in self.scans):
            metres = np.full(4, math.nan)
            before, after = np.searchsorted(marked, t, "right") - 1, np.searchsorted(marked, t)
            if (
                before >= 0
                and after < len(marked)
                and marked[after] - marked[before] < _LONGEST_GAP
            ):
                robot = self.robot(t)
                x, y = (np.interp(t, marked, marks[:, axis]) for axis in (2, 3))
                body = Pose(x, y, math.atan2(y - robot.y, x - robot.x))
                swing = _SWING * math.sin(math.tau * _CADENCE * t)
                knees = [(*body.to_parent(side * swing, side * _HIPS), _KNEES) for side in (1, -1)]
                metres = np.round(true_ranges(np.array(knees), robot) + trace.at(t - start), 2)
            rounds.append(Ranges.of(t, metres.tolist()))
        return rounds

    def inputs(self, rounds: list[Ranges]) -> Iterator[Odometry | Scan | Ranges]:
        """Yield everything in the order of its stamps."""
        everything: list[Odometry | Scan | Ranges] = [*self.odometry, *self.scans, *rounds]
        return iter(sorted(everything, key=lambda sample: sample.t))
