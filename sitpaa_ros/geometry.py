"""Poses in the plane, in REP 103 axes: x forward, y left, yaw to the left."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import deque
from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


def wrap(angle: float) -> float:
    """Return the same direction between -pi and pi."""
    return math.remainder(angle, math.tau)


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

    def driven(self, v: float, w: float, duration: float) -> Pose:
        """Return the pose of a differential drive after a short time at a constant velocity."""
        heading = self.yaw + w * duration / 2
        return Pose(
            self.x + v * duration * math.cos(heading),
            self.y + v * duration * math.sin(heading),
            wrap(self.yaw + w * duration),
        )


ORIGIN = Pose()


class PoseHistory:
    """Recent odometry, to find where the robot was when a sensor took its sample."""

    _KEPT = 2.0  # s

    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._poses: deque[Pose] = deque()

    def add(self, t: float, pose: Pose) -> None:
        """Keep a finite pose that is newer than the others."""
        if not math.isfinite(t + sum(pose)) or (self._times and t <= self._times[-1]):
            return
        self._times.append(t)
        self._poses.append(pose)
        while t - self._times[0] > self._KEPT:
            self._times.popleft()
            self._poses.popleft()

    def at(self, t: float, max_age: float) -> Pose | None:
        """Interpolate the pose at `t`; None if no odometry lies within `max_age` of it."""
        times, poses = self._times, self._poses
        if not times or not times[0] - max_age <= t <= times[-1] + max_age:
            return None
        after = min(bisect_left(times, t), len(times) - 1)
        if after == 0:
            return poses[0]
        first, second = poses[after - 1], poses[after]
        # Extrapolating by more than one interval would magnify the jitter of the stamps.
        share = min((t - times[after - 1]) / (times[after] - times[after - 1]), 2.0)
        return Pose(
            first.x + share * (second.x - first.x),
            first.y + share * (second.y - first.y),
            wrap(first.yaw + share * wrap(second.yaw - first.yaw)),
        )
