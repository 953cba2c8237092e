"""The one state machine that decides whether the robot may move.

DISABLED --enable--> PARKED --walks--> FOLLOWING <--walks / stops--> APPROACHING
                       ^  \\--creeps away---------------------------------^  |
                       |<--arrived, seated, or sit/stand nearby-------------/
                    HOLDING <--a fault, from any enabled state
"""

from __future__ import annotations

import math
from enum import IntEnum
from typing import NamedTuple

from sitpaa_ros.legs.person import Point

_TO_START = 0.09  # s of walking: two rounds, so that a state that flickers starts nothing
_FIRST_STEP = 0.15  # m covered meanwhile, as one lunge at a shelf looks like the start of a walk
_TO_STOP = 0.25  # s without walking, before the goal is fixed
_TO_PARK = 1.5  # s without walking: people slow down that long in a tight corner
_COOL_DOWN = 0.5  # s after a fault or a halt: stop quickly, resume slowly


class Mode(IntEnum):
    DISABLED = 0
    HOLDING = 1
    PARKED = 2
    FOLLOWING = 3
    APPROACHING = 4

    @property
    def may_move(self) -> bool:
        return self in (Mode.FOLLOWING, Mode.APPROACHING)


class Situation(NamedTuple):
    t: float  # of the newest leg state
    place: Point = (0.0, 0.0)  # the person's
    fault: bool = False
    alert: bool = False  # a fall is suspected
    halt: bool = False  # the person is seated or lying, or sits down or stands up nearby
    walking: bool = False
    crept_away: bool = False
    arrived: bool = False


class Gate:
    def __init__(self) -> None:
        self.mode = Mode.DISABLED
        self.forget()

    def enable(self) -> None:
        if self.mode is Mode.DISABLED:
            self.mode = Mode.PARKED

    def disable(self) -> None:
        self.mode = Mode.DISABLED

    def forget(self) -> None:
        """Drop every time that was noted, as the clock has jumped."""
        self._walk_start: Situation | None = None
        self._alert = False
        self._last_walk = self._last_stop = -math.inf
        if self.mode.may_move:
            self.mode = Mode.HOLDING

    def step(self, situation: Situation) -> Mode:
        t = situation.t
        if situation.walking and not situation.fault:
            self._walk_start, self._last_walk = self._walk_start or situation, t
        else:
            self._walk_start = None
        # The radar draws an alert out itself, so its cool-down runs from its start.
        new_alert, self._alert = situation.alert and not self._alert, situation.alert
        if situation.fault or new_alert or (situation.halt and self.mode.may_move):
            self._last_stop = t
        self.mode = self._next(situation)
        return self.mode

    def _next(self, situation: Situation) -> Mode:
        t = situation.t
        if self.mode is Mode.DISABLED:
            return Mode.DISABLED
        if situation.fault or situation.alert:
            return Mode.HOLDING
        if situation.halt or t - self._last_stop < _COOL_DOWN:
            return Mode.PARKED
        if self._walks(situation):
            return Mode.FOLLOWING
        if self.mode is Mode.FOLLOWING:
            return Mode.FOLLOWING if t - self._last_walk < _TO_STOP else Mode.APPROACHING
        if self.mode is Mode.APPROACHING:
            return (
                Mode.PARKED
                if situation.arrived and t - self._last_walk > _TO_PARK
                else Mode.APPROACHING
            )
        return Mode.APPROACHING if situation.crept_away else Mode.PARKED

    def _walks(self, situation: Situation) -> bool:
        start = self._walk_start
        return (
            start is not None
            and situation.t - start.t >= _TO_START
            and (self.mode.may_move or math.dist(situation.place, start.place) >= _FIRST_STEP)
        )
