"""Noticing a person who gets away too slowly to count as walking."""

from __future__ import annotations

import math

from sitpaa_ros.legs.person import LegState, Person, Point

_FASTEST_CREEP = 0.35  # m/s
_MARGIN = 0.85  # of the distance, so that a creep of just that length is not lost in the noise
_LEAST_RETREAT = 0.3  # m; a bearing drifts, but a range does not


class CreepWatch:
    """Watches from the moment the robot parks."""

    def __init__(self, person: Person) -> None:
        self._t = person.t
        self._start = self._place = person.position

    def crept_away(self, person: Person, robot: Point, distance: float) -> bool:
        dt, self._t = person.t - self._t, person.t
        step = math.dist(self._place, person.position)
        if person.shadow:
            return False
        if step > 0:
            # A fall or a shadow moves the position quickly; a creep cannot.
            share = min(1.0, _FASTEST_CREEP * dt / step, dt / 0.3)
            self._place = (
                self._place[0] + share * (person.position[0] - self._place[0]),
                self._place[1] + share * (person.position[1] - self._place[1]),
            )
        retreat = math.dist(self._place, robot) - math.dist(self._start, robot)
        moved = math.dist(self._place, self._start)
        # Sideways, the error of the position grows with the range.
        doubt = 2 * math.sqrt(person.covariance[0] + person.covariance[2])
        far_enough = retreat >= _MARGIN * distance or (
            retreat >= _LEAST_RETREAT and moved >= distance + doubt
        )
        return far_enough and step < 0.25 and person.state != LegState.SIT_STAND
