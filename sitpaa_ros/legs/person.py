"""What the UWB chain knows of the person after a round of ranges."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import NamedTuple

Point = tuple[float, float]
NOWHERE = (math.nan, math.nan)


class LegState(IntEnum):
    UNKNOWN = 0
    STOPPED = 1  # standing or seated
    WALKING = 2  # changing place
    LINGERING = 3  # moving the legs without changing place
    SIT_STAND = 4  # sitting down, standing up or squatting


STATE_NAMES = [state.name.lower() for state in LegState]


class Verdict(NamedTuple):
    state: LegState = LegState.UNKNOWN
    probabilities: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 0.0)  # by LegState


class Person(NamedTuple):
    """Positions and velocities are in the odometry frame."""

    t: float
    state: int = LegState.UNKNOWN
    probabilities: tuple[float, ...] = Verdict().probabilities
    position: Point = NOWHERE  # midway between the knees
    velocity: Point = NOWHERE
    covariance: tuple[float, float, float] = (math.nan,) * 3  # xx, xy and yy of the position
    legs: tuple[Point, Point] = (NOWHERE, NOWHERE)
    age: float = 0.0  # s before `t` at which both antennas last had a range
    shadow: float = 0.0  # m that a body in the way is thought to add to the worst link
    reason: str = ""  # why the state is unknown
