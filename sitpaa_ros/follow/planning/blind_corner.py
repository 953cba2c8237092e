"""Without a scan: noticing that the person has gone round a corner that stands in the way.

A wall then bends the ranges, and the trail with them, by more than a door leaves to spare.
"""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import People

_BENT = 0.25  # m between the trail and the line of sight
_OBSTRUCTED, _ROUNDS = 0.2, 3  # m that an antenna reads too long to both legs, in so many rounds
_ONSET = 1.5  # s for which an error may have bent the trail before it shows
_IN_LINE, _LASTING = 0.18, 1.0  # m by which the antennas may disagree with a bearing, for so many s
_BLINK = 0.25  # s


class _Round(NamedTuple):
    t: float
    person: Point
    crumbs: list[Point]


class BlindCorner:
    """A shadow on one antenna looks the same at first, but then the person is back in line."""

    def __init__(self) -> None:
        self.is_ahead = False
        self._errors: deque[float] = deque([0.0], maxlen=_ROUNDS)
        self._rounds: deque[_Round] = deque()  # up to the corner
        self._out_of_line = -math.inf  # when they last were

    def see(self, people: People, robot: Point, crumbs: list[Point]) -> None:
        """Take a round. Remove the `crumbs` that prove to be a shadow's."""
        t, place, rounds = people.wearer.t, people.wearer.position, self._rounds
        is_seen = people.unwitnessed < _BLINK
        self._errors.append(0.0 if is_seen else max(people.range_errors(place), default=0.0))
        is_bent = _is_bent(crumbs, _sight(robot, place))
        if not self.is_ahead:
            rounds.append(_Round(t, place, list(crumbs)))
            while t - rounds[0].t > _ONSET:
                rounds.popleft()
            self.is_ahead, self._out_of_line = is_bent and min(self._errors) > _OBSTRUCTED, t
            return
        # The tracker soon takes a lasting error for distance, so this goes by the ranges alone.
        before, sight = rounds[0], _sight(robot, rounds[0].person)
        errors = people.range_errors(sight.to_parent(math.dist(robot, place), 0.0))
        in_line = len(errors) > 1 and max(errors) - min(errors) < _IN_LINE
        if not (is_seen or in_line):
            self._out_of_line = t
        if t - self._out_of_line > _LASTING:
            crumbs[:] = [one for one in crumbs if one in before.crumbs]
        self.is_ahead = is_bent and t - self._out_of_line <= _LASTING


def _sight(robot: Point, place: Point) -> Pose:
    return Pose(*robot, math.atan2(place[1] - robot[1], place[0] - robot[0]))


def _is_bent(crumbs: list[Point], sight: Pose) -> bool:
    return any(abs(sight.to_child(*crumb)[1]) > _BENT for crumb in crumbs)
