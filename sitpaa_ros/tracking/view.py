"""One scan as seen from where it was taken: what it shows of any place in the odometry frame."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.tracking.scan import Scan

UNSEEN, HIDDEN, EMPTY = 0, 1, 2  # a place is out of view, at or behind a return, or seen through
_BODY = 0.3  # m round a person's centre, in which their legs are
_SURE_RANGE = 4.0  # m, beyond which dark clothes give no return


class View(NamedTuple):
    t: float
    x: float
    y: float
    first_angle: float  # in the odometry frame
    increment: float
    range_max: float
    readings: Array

    @classmethod
    def of(cls, scan: Scan, readings: Array, scanner: Pose) -> View:
        # All are floats, or the loops would be compiled again for other types.
        t, x, y, yaw = map(float, (scan.t, *scanner))
        limits = yaw + scan.angle_min, float(scan.angle_increment), float(scan.range_max)
        return cls(t, x, y, *limits, readings)


NO_VIEW = View(-math.inf, 0.0, 0.0, 0.0, 1.0, 0.0, np.empty(0))


@compiled
def span(view: View, x: float, y: float, width: float) -> tuple[float, float, float]:
    """Return a place's distance, and the least and greatest reading within `width` metres of it.

    The readings are NaN where the scan does not look.
    """
    if not len(view.readings):
        return math.nan, math.nan, math.nan
    dx, dy, count = x - view.x, y - view.y, len(view.readings)
    distance, step = max(math.hypot(dx, dy), 0.01), abs(view.increment)
    per_turn = math.tau / step
    beam = (math.atan2(dy, dx) - view.first_angle) / view.increment % per_turn
    reach = min(width / distance, 0.5) / step + 0.5
    least, greatest = math.inf, -math.inf
    for index in range(math.ceil(beam - reach), math.floor(beam + reach) + 1):
        wrapped = index % round(per_turn)
        if wrapped >= count:
            return distance, math.nan, math.nan
        if not math.isnan(view.readings[wrapped]):
            least = min(least, view.readings[wrapped])
            greatest = max(greatest, view.readings[wrapped])
    return (distance, least, greatest) if least <= greatest else (distance, math.nan, math.nan)


@compiled
def visibility(view: View, x: float, y: float) -> int:
    """Tell what the scan says of a person who would stand here."""
    distance, least, _ = span(view, x, y, _BODY)
    if least < distance + _BODY:
        return HIDDEN
    return EMPTY if least > 0 and distance < min(_SURE_RANGE, 0.7 * view.range_max) else UNSEEN
