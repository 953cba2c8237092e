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

_TO_START = 0.09  # s of walking: two rounds, so that a state that flickers starts nothing
_TO_STOP = 0.25  # s without walking, before the goal is fixed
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
    fault: bool = False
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
        self._walking_since, self._last_walk, self._last_stop = math.inf, -math.inf, -math.inf
        if self.mode.may_move:
            self.mode = Mode.HOLDING

    def step(self, situation: Situation) -> Mode:
        t = situation.t
        if situation.walking and not situation.fault:
            self._walking_since, self._last_walk = min(self._walking_since, t), t
        else:
            self._walking_since = math.inf
        if situation.fault or situation.halt:
            self._last_stop = t
        self.mode = self._next(situation)
        return self.mode

    def _next(self, situation: Situation) -> Mode:
        t = situation.t
        if self.mode is Mode.DISABLED:
            return Mode.DISABLED
        if situation.fault:
            return Mode.HOLDING
        if t - self._last_stop < _COOL_DOWN:
            return Mode.PARKED
        if t - self._walking_since >= _TO_START:
            return Mode.FOLLOWING
        if self.mode is Mode.FOLLOWING:
            return Mode.FOLLOWING if t - self._last_walk < _TO_STOP else Mode.APPROACHING
        if self.mode is Mode.APPROACHING:
            return Mode.PARKED if situation.arrived else Mode.APPROACHING
        return Mode.APPROACHING if situation.crept_away else Mode.PARKED
