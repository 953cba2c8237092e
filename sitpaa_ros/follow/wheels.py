"""Odometry that stands still under fresh stamps, while the robot is told to drive."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Odometry, wrap

_LONGEST = 0.4  # s
_UNDER_WAY = 0.15, 0.4  # m/s and rad/s, from which no base comes to rest within one sample


class WheelWatch:
    """A base that never set off is not judged: in a replay, none obeys."""

    def __init__(self) -> None:
        self.frozen = False
        self._last: Odometry | None = None
        self._since, self._under_way = math.inf, False

    def see(self, odometry: Odometry, *, commanded: bool) -> None:
        last, (t, pose) = self._last or odometry, odometry[:2]
        if pose != last.pose or self._last is None:
            steps = math.dist(pose[:2], last.pose[:2]), abs(wrap(pose.yaw - last.pose.yaw))
            limits = (speed * (t - last.t) for speed in _UNDER_WAY)
            self._under_way = any(step > limit for step, limit in zip(steps, limits, strict=True))
            self._last, self._since, self.frozen = odometry, t, False
        elif commanded and (self._under_way or odometry.moving):
            self.frozen |= t - self._since > _LONGEST
        else:
            self._since, self._under_way = t, False
