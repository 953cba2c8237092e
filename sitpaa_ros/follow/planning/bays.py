"""Where the robot can stand so that someone gets past it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.planning.field import Field, at, free_length, in_sight
from sitpaa_ros.geometry import Array

_SHOULDER = 0.24  # m from the middle of someone who squeezes by to a wall
_RING = np.linspace(0, math.tau, 40, endpoint=False)
_COS, _SIN = np.cos(_RING), np.sin(_RING)
_LONGEST_HOP, _HOP_STEP = 1.2, 0.04  # m from the robot's wake
_TURNS = np.linspace(-math.pi, math.pi, 25)[1:]
# Costs, in metres of driving.
_TURNING = 0.25  # for each radian
_TOWARDS_THEM = 0.7  # for each metre that it ends nearer to the person


class Needs(NamedTuple):
    """In metres from the robot's origin."""

    to_drive: float  # to anything
    to_pass: float  # to the middle of someone who goes round it
    to_the_person: float


@compiled
def blocks(walls: Field, x: float, y: float, radius: float) -> bool:
    """Tell whether a robot here parts the floor: the ring round it falls into separate arcs."""
    arcs, was_free = 0, False
    for index in range(-1, len(_RING)):
        to_x, to_y = x + radius * _COS[index], y + radius * _SIN[index]
        is_free = at(walls, to_x, to_y) > _SHOULDER and (
            was_free or in_sight(walls, x, y, to_x, to_y)
        )
        arcs += is_free and not was_free and index >= 0
        was_free = is_free
    return arcs > 1


@compiled
def nearest_bay(
    retreat: Array,
    yaw: float,
    person: Array,
    walls: Field,
    clearance: Field,
    floor: Field,
    needs: Needs,
) -> tuple[int, float, float]:
    """Return how many points to go back along `retreat`, and the bay straight on from there.

    The count is -1 if there is none.
    """
    best, lowest, driven = (-1, math.nan, math.nan), math.inf, 0.0
    tightest = min(needs.to_drive, at(clearance, retreat[0, 0], retreat[0, 1])) - 0.03
    first = math.hypot(retreat[0, 0] - person[0], retreat[0, 1] - person[1])
    for count in range(len(retreat)):
        (x, y), (last_x, last_y) = retreat[count], retreat[max(count - 1, 0)]
        driven += math.hypot(x - last_x, y - last_y)
        apart = math.hypot(x - person[0], y - person[1])
        if driven > lowest or at(clearance, x, y) < tightest or apart < first - 0.05:
            break
        for turn in _TURNS:
            free = free_length(clearance, x, y, yaw + turn, needs.to_drive, _LONGEST_HOP)
            for hop in np.arange(_HOP_STEP, free, _HOP_STEP):
                to_x, to_y = x + hop * math.cos(yaw + turn), y + hop * math.sin(yaw + turn)
                left = math.hypot(to_x - person[0], to_y - person[1])
                cost = driven + hop + _TURNING * abs(turn) + _TOWARDS_THEM * max(apart - left, 0.0)
                if (
                    cost >= lowest
                    or left < min(apart, needs.to_the_person)
                    or at(floor, to_x, to_y) > 0
                ):
                    break
                if not blocks(walls, to_x, to_y, needs.to_pass):
                    best, lowest = (count, to_x, to_y), cost
    return best
