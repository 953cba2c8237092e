"""Whether the scan really shows the wearer where they are tracked, and which points are theirs.

Behind walls the track goes astray, and may catch on a post or a door frame.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.follow.rolling_map import RollingMap
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import NOWHERE, Person
from sitpaa_ros.tracking.fixtures import Fixtures
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.view import span

_IN_FRONT = 0.4  # m by which a return must be nearer than the wearer to hide them
_UNDERFOOT = 0.3  # m
_EDGE = 0.45  # m beside the line of sight
_BLINK = 0.55  # s
_TOO_LONG = 0.45  # m by which a range in clear sight may be
_MOVES = 0.12  # m/s


class Sight:
    def __init__(self) -> None:
        self.is_shown = self.in_view = False  # in this round, and lately
        self.last = Person(-math.inf)  # as they were last shown
        self.at_an_edge = False  # of something that could then have hidden them
        self._fixtures, self._has_ranges = Fixtures(), False

    def see(self, people: People, scans: RollingMap, walkers: Array, *, is_plausible: bool) -> None:
        """A place `is_plausible` if they can have reached it since they were last seen."""
        person, points = people.wearer, scans.points
        x, y = map(float, person.position)
        errors = people.range_errors((x, y))
        fits, moves = max(errors, default=0.0) < _TOO_LONG, math.hypot(*person.velocity) > _MOVES
        theirs, fixed = scans.loose(person.position), np.zeros(len(points), bool)
        if fits and moves and people.on_foot and self.in_view:  # someone else stood here before
            self._fixtures.forget(points[theirs & (np.hypot(*(points - (x, y)).T) < _UNDERFOOT)])
        fixed[theirs] = self._fixtures.among(person.t, points[theirs])
        distance, _, farthest = span(scans.view, x, y, 0.2)
        there = 3 * fixed[: scans.fresh].sum() < 2 * theirs[: scans.fresh].sum()
        there &= farthest > distance - _IN_FRONT

        stays = self.in_view and (fits or moves or not people.on_foot)
        self.is_shown = bool(
            there and (stays or (fits and (is_plausible or (moves and people.on_foot))))
        )
        # Where nothing can hide them, or the place is all that is known, it has to be believed.
        self._has_ranges |= bool(people.circles)
        self.is_shown |= bool(theirs.all()) or not self._has_ranges
        if self.is_shown:
            self.last, self.at_an_edge = person, self._is_at_an_edge(person, scans)
        self.in_view = person.t - self.last.t < _BLINK
        moving = theirs & ~fixed & self.in_view
        for walker in walkers[:, :2].tolist():
            moving |= scans.loose(walker)
        scans.forget(moving)
        sure = (x, y) if self.is_shown and fits and moves else NOWHERE
        self._fixtures.learn(person.t, points[: scans.fresh], people.circles, sure)

    def _is_at_an_edge(self, person: Person, scans: RollingMap) -> bool:
        scanner = scans.view.x, scans.view.y
        x, y = np.subtract(person.position, scanner)
        distance, offsets = max(math.hypot(x, y), 1e-6), scans.points - scanner
        along, aside = offsets @ (x, y) / distance, offsets @ (-y, x) / distance
        beside = scans.points[(along > 0) & (along < distance) & (abs(aside) < _EDGE)]
        return bool(self._fixtures.among(person.t, beside).any())
