"""What a scan or the radar has detected, in the one form that every track takes."""

from __future__ import annotations

import math
from typing import NamedTuple

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.tracking.track import Track, correct_place


class Detections(NamedTuple):
    t: float
    rows: Array  # x, y, and the evidence of a person: MOVED, SHAPED or 0
    per_person: int  # legs are two, and a spot is one
    spread: float  # m: how far one detection strays from the person's centre
    error: float  # m: the same for the middle of all that a person gives
    is_vague: bool  # it misses who keeps still, so it corrects the wearer but does not choose them


MOVED, SHAPED = 1.0, 0.4  # it has moved; or it only has the shape of a leg
LEGS = 2, 0.16, 0.06, False  # shins swing up to 0.4 m either way, and mirror each other
SPOTS = 1, 0.3, 0.3, True  # a spot wanders over the trunk
_LONGEST_STEP = 0.9  # m between two shins


@compiled
def take(track: Track, t: float, seen: Detections, first: int, second: int) -> float:
    """Correct a track of time `t` by one or two rows; -1 is none. Return the misfit, squared."""
    x, y = seen.rows[first, 0], seen.rows[first, 1]
    error = seen.spread
    if (
        second >= 0
        and math.hypot(seen.rows[second, 0] - x, seen.rows[second, 1] - y) < _LONGEST_STEP
    ):
        x, y, error = (x + seen.rows[second, 0]) / 2, (y + seen.rows[second, 1]) / 2, seen.error
    track.seen = max(t, seen.t)  # a scanner that reports late still sees
    return correct_place(track, seen.t - t, x, y, error)
