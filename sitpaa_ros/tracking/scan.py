"""A laser scan, and which of its beams mean something."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose

_FINEST, _FARTHEST = 1e-4, 1000.0  # rad between beams, and m; no scanner goes beyond
_NEAREST_RETURN = 0.02  # m; below it, drivers write codes such as 0 for no return


class Scan(NamedTuple):
    """The fields of `sensor_msgs/LaserScan` that matter."""

    t: float
    angle_min: float
    angle_increment: float
    range_min: float
    range_max: float
    ranges: Array

    def readings(self) -> Array | None:
        """Return metres, +Inf for no return and NaN for no reading; None if it has no reading.

        By REP 117, -Inf is too close to measure, and a number below `range_min` is no reading.
        """
        spaced = _FINEST <= abs(self.angle_increment) <= math.pi
        if not (math.isfinite(self.angle_min) and spaced and self.range_max > self.range_min):
            return None
        ranges = np.array(self.ranges, dtype=float)
        ranges[
            (ranges > min(self.range_max, _FARTHEST)) | (ranges == 0) & (self.range_min <= 0)
        ] = math.inf
        nearest = max(self.range_min, _NEAREST_RETURN)
        ranges[ranges == -math.inf] = nearest
        ranges[ranges < nearest] = math.nan
        return None if np.isnan(ranges).all() else ranges

    def points(self, readings: Array, scanner: Pose) -> Array:
        """Return x and y of every beam in the scanner's parent frame; NaN without a return."""
        beams = _directions(self.angle_min, self.angle_increment, len(readings))
        turn = complex(math.cos(scanner.yaw), math.sin(scanner.yaw))
        returns = np.where(readings < math.inf, readings, math.nan)
        return (returns * beams * turn + complex(scanner.x, scanner.y)).view(float).reshape(-1, 2)


@lru_cache(maxsize=4)
def _directions(first: float, increment: float, count: int) -> Array:
    return np.exp(1j * (first + increment * np.arange(count)))
