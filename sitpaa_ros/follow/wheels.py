"""Odometry that stands still under fresh stamps, while the robot is told to drive."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Odometry, wrap

_LONGEST = 0.4  # s
_UNDER_WAY = 0.15, 0.4  # m/s and rad/s, from which no base comes to rest within one sample
_OWED = 0.2, 0.6  # m and rad; a base has set off before it was told to go this far


class WheelWatch:
    def __init__(self) -> None:
        self.frozen = False
        self._last: Odometry | None = None
        self._since, self._under_way, self._has_moved = math.inf, False, False
        self._t, self._owed = 0.0, 0.0  # the share of `_OWED` that it has been told to go

    def see(self, odometry: Odometry, v: float, w: float, *, obeys: bool) -> None:
        """Take the command that stands. In a replay, the base need not be one that `obeys` it."""
        last, (t, pose) = self._last or odometry, odometry[:2]
        dt, self._t = t - self._t, t
        if pose != last.pose or self._last is None:
            steps = math.dist(pose[:2], last.pose[:2]), abs(wrap(pose.yaw - last.pose.yaw))
            limits = (speed * (t - last.t) for speed in _UNDER_WAY)
            self._under_way = any(step > limit for step, limit in zip(steps, limits, strict=True))
            self._has_moved = self._last is not None
            self._last, self._since, self._owed, self.frozen = odometry, t, 0.0, False
        elif not (v or w):
            self._since, self._under_way, self._owed = t, False, 0.0
        elif self._under_way or odometry.moving:
            self.frozen |= t - self._since > _LONGEST
        elif obeys and self._has_moved:
            self._owed += dt * max(v / _OWED[0], abs(w) / _OWED[1])
            self.frozen |= self._owed > 1
