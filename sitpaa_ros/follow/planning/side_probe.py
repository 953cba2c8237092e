"""Two antennas cannot tell ahead from behind until they turn, so in doubt the robot turns."""

from __future__ import annotations

import math

from sitpaa_ros.tracking.people import People

_SIDE_DOUBT = 0.02  # a probability
_TIME, _RATE = 0.7, 1.0  # s, rad/s


class SideProbe:
    def __init__(self) -> None:
        self._left, self._way = _TIME, 0.0

    def turn_rate(self, people: People, bearing: float, dt: float) -> float:
        """Return zero unless it is probing. It tries once for each doubt."""
        if people.other_side < _SIDE_DOUBT:
            self._left, self._way = _TIME, 0.0
            return 0.0
        self._left -= dt
        self._way = self._way or math.copysign(1.0, bearing)
        return self._way * _RATE * (self._left > 0)
