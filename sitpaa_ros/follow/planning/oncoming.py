"""Noticing that the person comes towards the robot, which then does not drive at them."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from sitpaa_ros.legs.person import NOWHERE, LegState
from sitpaa_ros.tracking.people import People

_COMING_BACK, _LEAVING = 0.25, 0.1  # m/s towards the robot, and away
_BODY_LENGTH, _ROUND_THE_CORNER = 2.0, 2.5  # m
_A_STEP = 0.15  # m
_WINDOW, _FEWEST = 0.65, 4  # s and rounds over which a range is seen to shorten


class _Round(NamedTuple):
    t: float
    range: float
    speed: float  # the robot's own


class Oncoming:
    def __init__(self) -> None:
        self.comes = False
        self._start = NOWHERE  # where they began to come
        self._rounds: deque[_Round] = deque()

    def see_track(self, people: People, receding: float, distance: float) -> None:
        """This lasts while they walk and do not leave, so that noise cannot nudge the robot on.

        Nearby it lasts until they walk away: they may have fallen, and lie below a scan.
        """
        person, walks = people.wearer, people.wearer.state == LegState.WALKING
        self._start = self._start if self.comes else person.position
        has_come = math.dist(self._start, person.position) > _A_STEP and distance < _BODY_LENGTH
        if self.comes and (walks or has_come):
            self.comes = not (walks and receding >= _LEAVING)
        else:
            self.comes = receding < -_COMING_BACK

    def see_ranges(self, people: People, speed: float) -> None:
        """Someone out of sight may come round a corner, and only the ranges tell of that."""
        t, rounds = people.wearer.t, self._rounds
        if people.circles:
            rounds.append(_Round(t, min(one.radius for one in people.circles), speed))
        while rounds and t - rounds[0].t > _WINDOW:
            rounds.popleft()
        self.comes = len(rounds) >= _FEWEST and rounds[-1].range < _ROUND_THE_CORNER
        if self.comes:
            closing = (rounds[0].range - rounds[-1].range) / (rounds[-1].t - rounds[0].t)
            self.comes = closing > max(one.speed for one in rounds) + _COMING_BACK
