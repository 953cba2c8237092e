"""Noticing a person who gets away too slowly to count as walking."""

from __future__ import annotations

import math

from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.person import LegState, Person, Point
from sitpaa_ros.tracking.people import People

_FASTEST_CREEP = 0.35  # m/s
_MARGIN = 0.85  # of the distance, so that a creep of just that length is not lost in the noise
_LEAST_RETREAT = 0.3  # m; a bearing drifts, but a range does not
_SMOOTHING = 0.3  # s
_ON_FOOT = 0.4  # the share of the way for which strides or a second sensor must vouch


class CreepWatch:
    """Watches from the moment the robot parks."""

    def __init__(self, person: Person) -> None:
        self._t = person.t
        self._start = self._place = person.position
        self._on_foot = 0.0  # m of the way from the start

    def crept_away(self, people: People, robot: Point, settings: FollowerSettings) -> bool:
        person, before = people.wearer, math.dist(self._place, self._start)
        dt, self._t = person.t - self._t, person.t
        step = math.dist(self._place, person.position)
        if dt == 0:  # a tick between two rounds
            return False
        if step > 0:
            # A fall moves the position quickly; a creep cannot.
            share = min(1.0, _FASTEST_CREEP * dt / step, dt / _SMOOTHING)
            self._place = (
                self._place[0] + share * (person.position[0] - self._place[0]),
                self._place[1] + share * (person.position[1] - self._place[1]),
            )
        moved, distance = math.dist(self._place, self._start), math.dist(self._place, robot)
        steps = people.on_foot and person.state in (LegState.WALKING, LegState.LINGERING)
        self._on_foot = min(self._on_foot + (moved - before) * steps, moved)
        retreat = distance - math.dist(self._start, robot)
        # Sideways, the error of the position grows with the range.
        doubt = 2 * math.sqrt(person.covariance[0] + person.covariance[2])
        far_enough = retreat >= _MARGIN * settings.creep_distance or (
            retreat >= _LEAST_RETREAT and moved >= settings.creep_distance + doubt
        )
        return (
            far_enough
            and self._on_foot >= _ON_FOOT * moved
            and distance > settings.desired_distance
            and step < 0.25
        )
