"""Stops that the robot had no cause for."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.world import STEP

SHORTEST_STOP = 0.5  # s


def needless_stops(speeds: Array, gaps: Array, walking: Array) -> list[float]:
    """Return when each began, in seconds.

    A stop is a commanded speed of zero while the person walks on, farther off than the robot
    usually keeps. It has to begin during the walk: waiting to set off is no stop.
    """
    standing, under_way = speeds == 0, (speeds != 0) & walking
    if not under_way.any():
        return []
    left_behind = walking & (gaps > np.median(gaps[under_way]))
    return [
        spell.start * STEP
        for (spell,) in ndimage.find_objects(ndimage.label(standing)[0])
        if spell.start > 0
        and under_way[spell.start - 1]
        and _leading(walking[spell]) * STEP > SHORTEST_STOP
        and left_behind[spell][: _leading(walking[spell])].any()
    ]


def _leading(flags: Array) -> int:
    """Count the flags that are set before the first that is not."""
    return int(np.cumprod(flags).sum())
