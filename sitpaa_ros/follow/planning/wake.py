"""The floor that the robot has driven over, and so may back out along."""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.legs.person import Point

SPACING = 0.1  # m
_LONGEST = 8.0  # m


class Wake:
    def __init__(self) -> None:
        self.places: deque[Point] = deque(maxlen=round(_LONGEST / SPACING))  # the newest first
        self.has_driven = False

    def extend(self, robot: Point) -> None:
        """It shortens again as the robot goes back along it."""
        places = self.places
        while len(places) > 1 and math.dist(places[1], robot) < math.dist(places[1], places[0]):
            places.popleft()
        if not places or math.dist(places[0], robot) >= SPACING:
            self.has_driven |= bool(places)
            places.appendleft(robot)
