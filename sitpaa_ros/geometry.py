"""Poses in the plane, in REP 103 axes: x forward, y left, yaw to the left."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import deque
from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


def wrap(angle: float) -> float:
    """Return the same direction between -pi and pi."""
    return math.remainder(angle, math.tau)


def clip(value: float, size: float) -> float:
    """Return the nearest value between -size and size."""
    return min(max(value, -size), size)


class Pose(NamedTuple):
    """Where a child frame lies in its parent frame."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def to_parent(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y

    def to_child(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        east, north = x - self.x, y - self.y
        return cos * east + sin * north, cos * north - sin * east

    def compose(self, child: Pose) -> Pose:
        """Return the child's pose in this pose's parent frame."""
        return Pose(*self.to_parent(child.x, child.y), wrap(self.yaw + child.yaw))

    def inverse(self) -> Pose:
        return Pose(*self.to_child(0.0, 0.0), -self.yaw)

    def driven(self, v: float, w: float, duration: float) -> Pose:
        """Return the pose of a differential drive after a short time at a constant velocity."""
        heading = self.yaw + w * duration / 2
        return Pose(
            self.x + v * duration * math.cos(heading),
            self.y + v * duration * math.sin(heading),
            wrap(self.yaw + w * duration),
        )


ORIGIN = Pose()
ODOMETRY_AGE = 0.3  # s; older odometry does not place a round of ranges or a radar's frame


class Odometry(NamedTuple):
    t: float
    pose: Pose
    frame: str = "odom"
    moving: bool = False  # by its own velocity, where it gives one

    @classmethod
    def of(cls, t: float, pose: Pose, frame: str, speed: float, turn_rate: float) -> Odometry:
        return cls(t, pose, frame, abs(speed) > 0.01 or abs(turn_rate) > 0.02)


class PoseHistory:
    """Recent odometry, to find where the robot was when a sensor took its sample."""

    _KEPT, _REORDERING = 2.0, 0.5  # s

    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._poses: deque[Pose] = deque()

    def add(self, t: float, pose: Pose) -> None:
        """Keep a finite pose that is newer than the others."""
        if self._times and t < self._times[-1] - self._REORDERING:
            self._times, self._poses = deque(), deque()  # the clock has gone back
        if not math.isfinite(t + sum(pose)) or (self._times and t <= self._times[-1]):
            return
        self._times.append(t)
        self._poses.append(pose)
        while t - self._times[0] > self._KEPT:
            self._times.popleft()
            self._poses.popleft()

    def at(self, t: float, max_age: float) -> Pose | None:
        """Return the pose at `t`; None if no odometry lies within `max_age` of it.

        It extrapolates from earlier odometry, so a replay gives what a live run gave, whichever
        later messages had arrived.
        """
        times, poses = self._times, self._poses
        last = max(bisect_right(times, t) - 1, 0)
        if not times or not abs(t - times[last]) <= max_age:
            return None
        if last == 0:
            return poses[0]
        before, pose = poses[last - 1], poses[last]
        # Going on by much more than one interval would magnify the jitter of the stamps.
        share = min((t - times[last]) / (times[last] - times[last - 1]), 1.5)
        return Pose(
            pose.x + share * (pose.x - before.x),
            pose.y + share * (pose.y - before.y),
            wrap(pose.yaw + share * wrap(pose.yaw - before.yaw)),
        )
