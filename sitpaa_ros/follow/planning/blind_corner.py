"""Without a scan: noticing that the person has gone round a corner that stands in the way.

A wall then bends the ranges, and the trail with them, by more than a door leaves to spare.
"""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import People

_BENT = 0.25  # m between the trail and the line of sight
_OBSTRUCTED, _ROUNDS = 0.2, 3  # m that an antenna reads too long to both legs, in so many rounds


class BlindCorner:
    def __init__(self) -> None:
        self.is_ahead = False
        self._errors: deque[float] = deque([0.0], maxlen=_ROUNDS)

    def see(self, people: People, robot: Point, crumbs: list[Point]) -> None:
        x, y = people.wearer.position
        errors = [one.radius - math.dist(one.centre, (x, y)) for one in people.circles]
        self._errors.append(max(errors, default=0.0))
        sight = Pose(*robot, math.atan2(y - robot[1], x - robot[0]))
        is_bent = any(abs(sight.to_child(*crumb)[1]) > _BENT for crumb in crumbs)
        # The tracker soon takes a lasting error for distance, so only a straight trail ends this.
        self.is_ahead = is_bent and (self.is_ahead or min(self._errors) > _OBSTRUCTED)
