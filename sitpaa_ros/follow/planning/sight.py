"""Whether the scan really shows the wearer where they are tracked, and which points are theirs.

Behind walls the track goes astray, and may catch on a post or a door frame.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.rolling_map import RollingMap
from sitpaa_ros.geometry import Array
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.view import span

_BODY = 0.5  # m round the wearer, which holds a stride, a stick or a frame
_JOINED = 0.13  # m between two points of one thing
_IN_FRONT = 0.4  # m by which a return must be nearer than the wearer to hide them
_BLINK = 0.55  # s
_TOO_LONG = 0.45  # m by which a range in clear sight may be
_POSSIBLE = -0.7, 2.2  # m by which a range may exceed the distance to any part of the wearer
_MOVES = 0.12  # m/s
_CELL, _SIDE, _MEMORY = 0.08, 256, 40.0  # m, cells and s, of the fixtures


class Sight:
    def __init__(self) -> None:
        self.things: Array = np.empty((0, 2))  # the map's points, but for the wearer's
        self.is_shown = self.in_view = False  # in this round, and lately
        self._last_shown = -math.inf
        self._ruled_out = np.zeros((_SIDE, _SIDE))  # until when each cell holds something else

    def see(self, people: People, scans: RollingMap, *, is_plausible: bool) -> None:
        """A place that `is_plausible` is one that they can have reached since they were last seen."""
        person, points = people.wearer, scans.points
        x, y = map(float, person.position)
        theirs = _wearers_points(points, x, y)
        fresh, mine = points[: scans.fresh], theirs[: scans.fresh]
        columns, rows = (np.floor(fresh / _CELL).astype(int) % _SIDE).T
        is_new = person.t >= self._ruled_out[columns[mine], rows[mine]]
        distance, _, farthest = span(scans.view, x, y, 0.2)
        there = 3 * is_new.sum() > len(is_new) and farthest > distance - _IN_FRONT

        errors = [one.radius - math.dist(one.centre, (x, y)) for one in people.circles]
        fits, moves = max(errors, default=0.0) < _TOO_LONG, math.hypot(*person.velocity) > _MOVES
        stays = self.in_view and (fits or moves or not people.on_foot)
        self.is_shown = bool(
            there and (stays or (fits and (is_plausible or (moves and people.on_foot))))
        ) or bool(theirs.all())
        self._last_shown = person.t if self.is_shown else self._last_shown
        self.in_view = person.t - self._last_shown < _BLINK
        self.things = points[~theirs] if self.in_view else points

        others = np.zeros(len(fresh), bool)
        if self.is_shown and fits and moves:
            others = np.hypot(fresh[:, 0] - x, fresh[:, 1] - y) > 1.5 * _BODY
        elif people.circles:
            nearest = min(people.circles, key=lambda one: one.radius)
            error = nearest.radius - np.hypot(fresh[:, 0] - nearest.x, fresh[:, 1] - nearest.y)
            others = (error < _POSSIBLE[0]) | (error > _POSSIBLE[1])
        self._ruled_out[columns[others], rows[others]] = person.t + _MEMORY


@compiled
def _wearers_points(points: Array, x: float, y: float) -> Array:
    """Flag those near the wearer, but for whatever goes on beyond them, as a wall does."""
    squared = (points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2
    theirs = squared < _BODY**2
    nearby = np.flatnonzero(squared < (_BODY + _JOINED) ** 2)
    others = [index for index in nearby if not theirs[index]]
    while others:
        other = points[others.pop()]
        for index in nearby:
            apart = (points[index, 0] - other[0]) ** 2 + (points[index, 1] - other[1]) ** 2
            if theirs[index] and apart < _JOINED**2:
                theirs[index] = False
                others.append(index)
    return theirs
