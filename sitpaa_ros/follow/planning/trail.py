"""The path that the person walked, and the floor that they are known to have covered."""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.geometry import wrap
from sitpaa_ros.legs.person import NOWHERE, Point
from sitpaa_ros.tracking.people import Circle

_SPACING, _FLOOR_SPACING = 0.12, 0.25  # m
_LOOP = 0.4  # m; a path that comes this near to itself has closed a loop
_PASSED, _BESIDE = 0.4, 1.0  # m between the robot and a crumb
_OLDEST = 400  # crumbs, and places on the floor
_BREAK = 2.0  # m; in a longer stretch that went unmeasured, they may have turned a corner
_DOUBT_PER_METRE, _MOST_DOUBT, _MOST_GUESSES = 0.6, 2.0, 40  # m for each m, m, and places
_STRAIGHT_ON = 0.5  # rad


class Trail:
    def __init__(self) -> None:
        self.crumbs: list[Point] = []  # those that the robot has still to pass
        self.floor: deque[Point] = deque(maxlen=_OLDEST)
        self.guesses: deque[Circle] = deque(maxlen=_MOST_GUESSES)  # of the floor, with their doubt
        self.end: Point = NOWHERE
        self.is_broken = False  # the person has gone on from its end, by a way that is not known

    def extend(self, place: Point, robot: Point, *, has_map: bool) -> None:
        floor = self.floor
        if not has_map and floor and math.dist(floor[-1], place) > _BREAK:
            if math.dist(robot, place) < math.dist(robot, floor[-1]) + _LOOP:
                self.clear()  # they have come back
            elif not self._leads_to(place):
                self.is_broken = True
                return
        self.end, self.is_broken = place, False
        if not floor:  # nobody has covered the way to where they start, but they chose it
            floor.append(robot)
        floor.extend(between([floor[-1], place])[1:])
        self._drop_crumb(place)

    def bridge(self, guessed: list[Point]) -> None:
        """Take a stretch that they walked out of sight."""
        self.floor.extend(between(guessed))
        self.guesses.extend(doubts_along(guessed))

    def forget_passed(self, robot: Point) -> None:
        distances = [math.dist(crumb, robot) for crumb in self.crumbs]
        passed = [index for index, distance in enumerate(distances) if distance < _PASSED]
        if not passed and min(distances, default=math.inf) < _BESIDE:
            passed = [distances.index(min(distances)) - 1]  # do not turn back for those before
        del self.crumbs[: max(passed, default=-1) + 1]

    def clear(self) -> None:
        self.crumbs.clear()
        self.floor.clear()
        self.is_broken = False

    def _drop_crumb(self, place: Point) -> None:
        crumbs = self.crumbs
        if crumbs and math.dist(crumbs[-1], place) < _SPACING:
            return
        # Where the person went and came back, the robot need not go.
        for index, crumb in enumerate(crumbs[: -math.ceil(2 * _LOOP / _SPACING)]):
            if math.dist(crumb, place) < _LOOP:
                del crumbs[index + 1 :]
                break
        crumbs.append(place)
        del crumbs[:-_OLDEST]

    def _leads_to(self, place: Point) -> bool:
        earlier, last = self.floor[-min(len(self.floor), 6)], self.floor[-1]
        return abs(wrap(_bearing(earlier, last) - _bearing(last, place))) < _STRAIGHT_ON


def doubts_along(guessed: list[Point]) -> list[Circle]:
    """The farther from where they were last seen, the more a guess may be off."""
    return [
        Circle(*place, min(_DOUBT_PER_METRE * math.dist(place, guessed[0]), _MOST_DOUBT))
        for place in between(guessed)[::-3]
    ][-_MOST_GUESSES:]


def between(path: list[Point]) -> list[Point]:
    """Return evenly spaced places along a path, from its start."""
    places = path[:1]
    for x, y in path:
        (last_x, last_y), steps = places[-1], int(math.dist(places[-1], (x, y)) / _FLOOR_SPACING)
        shares = (step / steps for step in range(1, steps + 1))
        places += [(last_x + one * (x - last_x), last_y + one * (y - last_y)) for one in shares]
    return places


def _bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
