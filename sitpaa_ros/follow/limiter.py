"""The last check: a command must be one that can be stopped short of everything known.

It has no state, and knows nothing of following.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point

_AHEAD, _ASIDE = 0.15, 0.03  # m that stay free round the robot
_SLOW = 0.3  # m/s; below it, a turn is too tight to say where the robot is heading


class Discs(NamedTuple):
    """Things to keep out of, in the odometry frame."""

    centres: Array
    radius: float
    reason: Reason

    def room(self, robot: Pose, curvature: float, settings: FollowerSettings) -> float:
        radius = settings.robot_radius + self.radius + _ASIDE
        return free_distance(self.centres, robot, curvature, radius) - _AHEAD


class Fence(NamedTuple):
    """A circle to keep within, whichever way the robot drives."""

    centre: Point
    radius: float
    reason: Reason

    def room(self, robot: Pose, _curvature: float, _settings: FollowerSettings) -> float:
        return self.radius - math.dist(self.centre, robot[:2])


class Room(NamedTuple):
    metres: float  # in which the robot must be able to stop
    reason: Reason  # what ends it


def room_ahead(
    hazards: Iterable[Discs | Fence], robot: Pose, v: float, w: float, settings: FollowerSettings
) -> Room:
    curvature = w / max(v, _SLOW)
    rooms = (Room(one.room(robot, curvature, settings), one.reason) for one in hazards)
    return min(rooms, key=lambda room: room.metres)


def safe_speed(room: float, settings: FollowerSettings) -> float:
    """Return the highest v with v T + v^2 / (2 a) <= room."""
    coasting = settings.braking * settings.reaction_time
    return math.sqrt(coasting**2 + 2 * settings.braking * max(room, 0.0)) - coasting


def free_distance(points: Array, robot: Pose, curvature: float, radius: float) -> float:
    """Return how far a circle can drive along an arc before it touches a point."""
    if not len(points):
        return math.inf
    cos, sin = math.cos(robot.yaw), math.sin(robot.yaw)
    x, y = ((points - robot[:2]) @ np.array([[cos, -sin], [sin, cos]])).T
    if abs(curvature) < 1e-3:
        along, aside = x, y
    else:
        along = np.arctan2(x * abs(curvature), 1 - y * curvature) / abs(curvature)
        aside = np.hypot(x, y - 1 / curvature) - 1 / abs(curvature)
    hit = (along > 0) & (np.abs(aside) < radius)
    return float(np.min(along[hit] - np.sqrt(radius**2 - aside[hit] ** 2), initial=math.inf))
