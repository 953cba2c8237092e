"""Going round people who walk: rollouts beside the route, against where they are heading."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.footprint import distance_to
from sitpaa_ros.follow.planning.field import Field, at
from sitpaa_ros.follow.planning.motion import Smoother
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array, Pose

_ASIDE = np.array([0.0, 0.2, -0.2, 0.4, -0.4, 0.65, -0.65, 0.9, -0.9])  # m to the left of the route
_PACES = np.array([1.0, 0.8, 0.6, 0.3, 0.0])  # of the speed that it wants
_STEP, _HORIZON, _TRUST = 0.1, 2.0, 1.0  # s; people swerve, so later meetings count less
_COMFORT = 0.25  # m beyond the reach of a stride
# Costs, in metres that it falls behind.
_CROWDING = 60.0  # for each second, and square metre of room that is lacking
_SWERVING, _CHANGING = 0.3, 0.3  # for each metre aside, and for each by which that changes


class Dodge(NamedTuple):
    aside: float = 0.0
    pace: float = 1.0


class _Robot(NamedTuple):
    corners: Array
    elbow_room: float  # from the polygon to the middle of someone who walks
    half_width: float
    acceleration: float
    turn_rate: float
    turn_acceleration: float
    lookahead: float


def choose_dodge(
    route: Route,
    walkers: Array,
    pose: Pose,
    command: Smoother,
    wish: tuple[float, float],
    last: Dodge,
    settings: FollowerSettings,
) -> Dodge:
    """A row of `walkers` is x, y, vx, vy. The `wish` is a speed and a lookahead."""
    if not len(walkers) or len(route.points) < 3:
        return Dodge()
    limits = settings.max_acceleration, settings.max_turn_rate, settings.max_turn_acceleration
    corners, padding = settings.outline
    robot = _Robot(
        corners,
        padding + settings.stride_reach + _COMFORT,
        settings.half_width,
        *limits,
        float(wish[1]),
    )
    state = np.array([*pose, command.speed, command.w], float)
    _, clearance, floor = route.surroundings
    costs = _costs(route.points, clearance, floor, walkers, robot, state, float(wish[0]))
    if not clearance.metres.size:  # without a scan it can only wait for them
        costs[1:] = math.inf
    costs += (_SWERVING * np.abs(_ASIDE) + _CHANGING * np.abs(_ASIDE - last.aside))[:, None]
    aside, pace = np.unravel_index(costs.argmin(), costs.shape)
    return Dodge(float(_ASIDE[aside]), float(_PACES[pace]))


@compiled
def beside(
    path: Array, x: float, y: float, lookahead: float, aside: float
) -> tuple[float, float, float]:
    """Return x and y to steer at, left of a path that goes on straight; and how far along it is."""
    index, along = 0, 0.0
    while True:
        start, span = path[index], path[min(index + 5, len(path) - 1)] - path[max(index - 2, 0)]
        length = max(math.hypot(span[0], span[1]), 1e-6)
        cos, sin = span[0] / length, span[1] / length
        past = (x - start[0]) * cos + (y - start[1]) * sin
        if past < -lookahead or index == len(path) - 1:
            more = max(past + lookahead, 0.0)
            return (
                start[0] + more * cos - aside * sin,
                start[1] + more * sin + aside * cos,
                along + past,
            )
        along += math.hypot(path[index + 1, 0] - start[0], path[index + 1, 1] - start[1])
        index += 1


@compiled
def _costs(
    path: Array,
    clearance: Field,
    floor: Field,
    walkers: Array,
    robot: _Robot,
    state: Array,
    speed: float,
) -> Array:
    costs = np.zeros((len(_ASIDE), len(_PACES)))
    for lane, aside in enumerate(_ASIDE):
        for gear, pace in enumerate(_PACES):
            x, y, yaw, v, w = state
            cost = along = 0.0
            for t in np.arange(_STEP, _HORIZON, _STEP):
                aim_x, aim_y, along = beside(path, x, y, robot.lookahead, aside)
                bearing = (math.atan2(aim_y - y, aim_x - x) - yaw + math.pi) % math.tau - math.pi
                wanted = min(
                    max(bearing * max(2 * v / robot.lookahead, 1.6), -robot.turn_rate),
                    robot.turn_rate,
                )
                w += min(
                    max(wanted - w, -robot.turn_acceleration * _STEP),
                    robot.turn_acceleration * _STEP,
                )
                v += min(
                    max(pace * speed - v, -robot.acceleration * _STEP), robot.acceleration * _STEP
                )
                yaw += w * _STEP
                x, y = x + v * _STEP * math.cos(yaw), y + v * _STEP * math.sin(yaw)
                cost += _crowding(walkers, robot, x, y, yaw, t) * math.exp(-t / _TRUST)
                if aside and (
                    at(clearance, x, y) < robot.half_width + 0.1 or 0 < at(floor, x, y) < math.inf
                ):
                    cost += 1.0
            costs[lane, gear] = cost - along
    return costs


@compiled
def _crowding(walkers: Array, robot: _Robot, x: float, y: float, yaw: float, t: float) -> float:
    cost, cos, sin = 0.0, math.cos(yaw), math.sin(yaw)
    for index in range(len(walkers)):
        east = walkers[index, 0] + t * walkers[index, 2] - x
        north = walkers[index, 1] + t * walkers[index, 3] - y
        if east * east + north * north < 4.0:
            room = distance_to(robot.corners, cos * east + sin * north, cos * north - sin * east)
            cost += max(robot.elbow_room - room, 0.0) ** 2
    return _CROWDING * _STEP * cost
