"""The last check: a command must be one that can be stopped short of everything known.

It has no state, and knows nothing of following.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.footprint import Footprint, meets
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point

MARGIN = 0.03  # m that stay free all round the robot
_SLOW = 0.3  # m/s; below it, a turn is too tight to say where the robot is heading
_SPEEDS, _STEP = 12, 0.1  # that are tried against people who walk, and s
_AT_REST = 0.1  # s for which it has stood by the time that someone gets there
_SPARE = 1.0  # m beyond the longest stop, past which room makes no difference


class Arc(NamedTuple):
    gear: int  # 1 forwards, and -1 backwards
    curvature: float  # rad for each metre

    @classmethod
    def of(cls, gear: int, speed: float, turn_rate: float) -> Arc:
        return cls(gear, turn_rate / max(speed, _SLOW))


class Discs(NamedTuple):
    """Things to keep out of, in the odometry frame."""

    centres: Array
    radius: float
    reason: Reason
    ahead: float = 0.15  # m more to stop short by, as toes reach out below a scan

    def room(self, robot: Pose, arc: Arc, settings: FollowerSettings) -> float:
        most = stopping_distance(settings.max_speed, settings) + _SPARE
        body = Footprint(*settings.outline)
        return body.room(self.centres, robot, arc, self.radius + MARGIN, most) - self.ahead


class Walkers(NamedTuple):
    """People who walk on. The robot must stand before it would drive at one of them."""

    rows: Array  # x, y, vx, vy
    radius: float
    reason: Reason

    def room(self, robot: Pose, arc: Arc, settings: FollowerSettings) -> float:
        (corners, padding), pose, room = settings.outline, np.array(robot, float), 0.0
        margin = padding + self.radius + MARGIN
        for travel in _stops(settings) if len(self.rows) else ():
            if meets(
                self.rows, corners, margin, pose, float(arc.curvature), arc.gear * travel, _STEP
            ):
                return room
            room = float(travel[-1])
        return math.inf


class Fence(NamedTuple):
    """A circle to keep within, whichever way the robot drives forwards."""

    centre: Point
    radius: float
    reason: Reason

    def room(self, robot: Pose, arc: Arc, _settings: FollowerSettings) -> float:
        return self.radius - math.dist(self.centre, robot[:2]) if arc.gear > 0 else math.inf


class Room(NamedTuple):
    metres: float  # in which the robot must be able to stop
    reason: Reason  # what ends it


Hazards = Sequence[Discs | Walkers | Fence]


def room_ahead(hazards: Hazards, robot: Pose, arc: Arc, settings: FollowerSettings) -> Room:
    rooms = (Room(one.room(robot, arc, settings), one.reason) for one in hazards)
    return min(rooms, key=lambda room: room.metres)


def safe_turn_rate(hazards: Hazards, robot: Pose, way: float, settings: FollowerSettings) -> float:
    """A polygon's corners swing out in a turn. `way` is positive for one to the left."""
    body, twist = Footprint(*settings.outline), (0.0, math.copysign(1.0, way))
    if not (way and settings.footprint):
        return math.inf
    angle = min(
        body.room(one.centres, robot, twist, one.radius + MARGIN, math.pi)
        for one in hazards
        if isinstance(one, Discs)
    )
    return _stoppable(angle, settings.max_turn_acceleration, settings.reaction_time)


def safe_speed(room: float, settings: FollowerSettings) -> float:
    return _stoppable(room, settings.braking, settings.reaction_time)


def stopping_distance(speed: float, settings: FollowerSettings) -> float:
    return speed * settings.reaction_time + speed**2 / (2 * settings.braking)


@lru_cache(maxsize=2)
def _stops(settings: FollowerSettings) -> list[Array]:
    """Return how far it has come at each step of a stop, from one speed after another."""
    speeds = np.linspace(0, settings.max_speed, _SPEEDS + 1)[1:]
    return [_stop(speed, settings.braking, settings.reaction_time) for speed in speeds]


def _stop(speed: float, braking: float, delay: float) -> Array:
    t = np.arange(0, delay + speed / braking + _AT_REST + _STEP, _STEP)
    braked = np.clip(t - delay, 0, speed / braking)
    return speed * (np.minimum(t, delay) + braked) - braking * braked**2 / 2


def _stoppable(room: float, braking: float, delay: float) -> float:
    """Return the highest v with v T + v^2 / (2 a) <= room."""
    coasting = braking * delay
    return math.sqrt(coasting**2 + 2 * braking * max(room, 0.0)) - coasting
