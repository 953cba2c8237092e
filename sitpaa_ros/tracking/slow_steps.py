"""Steps that are too small or too uneven to count one by one, judged over some seconds."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from sitpaa_ros.geometry import Pose, clip
from sitpaa_ros.legs.person import Person, Point

_WINDOW = 4.0  # s: two cycles of a walking frame, in which 0.15 m/s leads 0.6 m
_SEEN_PROGRESS, _RANGED_PROGRESS = 0.2, 0.25  # m; more than a body sways and a range drifts
_SIDEWAYS = 0.75  # of a move aside counts against that: it is how a shadow on one antenna looks
_LEAP, _FASTEST = 0.1, 0.5  # m, m/s; beyond them, another hypothesis has taken the lead
_LEAST_SWING = 0.011  # m, as a root mean square; typical ranges to still legs give 0.010
_LARGEST_SWING = 0.035  # m, so that one jolt does not count for many steps
# A shadow adds noise, and so swing. But noise is new in each round, while a step lasts.
_LAG, _LEAST_LIKENESS = 0.19, 0.35  # s, and the swing's correlation over that time


class _Totals(NamedTuple):
    """A round, and sums from the start of the track up to it."""

    t: float
    swing: float = 0.0
    x: float = 0.0  # m moved
    y: float = 0.0
    power: float = 0.0  # m^2 s of swing
    lasting: float = 0.0  # m^2 s of the swing times what it was a moment before


class SlowSteps:
    def __init__(self) -> None:
        self._window: deque[_Totals] = deque()
        self._lagging: deque[_Totals] = deque()
        self._place: Point = (math.nan, math.nan)
        self._unseen = self._shadowed = -math.inf  # when they last were

    def vouch(self, person: Person, sensor: Point, swing: float, *, is_seen: bool) -> bool:
        """Take a round. Tell whether they got somewhere, in plain sight or on swinging legs."""
        t = person.t
        if not self._window or t - self._window[-1].t > _WINDOW / 4:
            self._window, self._lagging = deque([_Totals(t)]), deque([_Totals(t)])
            self._place, self._unseen, self._shadowed = person.position, t, t
        self._unseen = self._unseen if is_seen else t
        self._shadowed = t if person.shadow else self._shadowed
        self._add(t, person.position, clip(swing, _LARGEST_SWING))

        first, last = self._window[0], self._window[-1]
        dx, dy = last.x - first.x, last.y - first.y
        if t - self._unseen > _WINDOW and math.hypot(dx, dy) > _SEEN_PROGRESS:
            return True
        bearing = math.atan2(person.position[1] - sensor[1], person.position[0] - sensor[0])
        along, across = Pose(yaw=bearing).to_child(dx, dy)
        power = last.power - first.power
        return (
            t - self._shadowed > _WINDOW
            and abs(along) - _SIDEWAYS * abs(across) > _RANGED_PROGRESS
            and power > _LEAST_SWING**2 * _WINDOW
            and last.lasting - first.lasting > _LEAST_LIKENESS * power
        )

    def _add(self, t: float, place: Point, swing: float) -> None:
        for past, span in (self._window, _WINDOW), (self._lagging, _LAG):
            while len(past) > 1 and t - past[1].t >= span:
                past.popleft()
        last = self._window[-1]
        dt, dx, dy = t - last.t, place[0] - self._place[0], place[1] - self._place[1]
        if math.hypot(dx, dy) > _LEAP + _FASTEST * dt:
            dx = dy = 0.0
        power = last.power + dt * swing**2
        lasting = last.lasting + dt * swing * self._lagging[0].swing
        totals = _Totals(t, swing, last.x + dx, last.y + dy, power, lasting)
        self._window.append(totals)
        self._lagging.append(totals)
        self._place = place
