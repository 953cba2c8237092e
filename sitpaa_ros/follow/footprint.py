"""The robot's outline, and how far it can move before that touches a point."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose

_LEAST_STEP = 0.005  # m


class Footprint(NamedTuple):
    """All within `padding` of a polygon in the base's frame. A circle has one corner."""

    corners: Array
    padding: float

    def room(
        self, points: Array, robot: Pose, twist: tuple[float, float], margin: float, most: float
    ) -> float:
        """Return for how long it can keep `twist`, a speed and a turn rate, and stay `margin` away.

        A point that is already that near counts only once the robot closes in on it.
        """
        numbers = map(float, (*robot, *twist, self.padding + margin, most))
        return _first_touch(points, self.corners, *numbers) if len(points) else math.inf


@compiled
def distance_to(corners: Array, x: float, y: float) -> float:
    """Return how far a point is from a polygon; negative inside."""
    nearest, inside = math.inf, False
    for index in range(len(corners)):
        x1, y1 = corners[index - 1, 0], corners[index - 1, 1]
        dx, dy = corners[index, 0] - x1, corners[index, 1] - y1
        share = min(max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
        nearest = min(nearest, (x - x1 - share * dx) ** 2 + (y - y1 - share * dy) ** 2)
        if (y1 > y) != (y1 + dy > y) and x < x1 + (y - y1) * dx / dy:
            inside = not inside
    return -math.sqrt(nearest) if inside else math.sqrt(nearest)


@compiled
def _first_touch(
    points: Array,
    corners: Array,
    x: float,
    y: float,
    yaw: float,
    v: float,
    w: float,
    margin: float,
    most: float,
) -> float:
    """Advance by conservative steps: no part of the robot is faster than its farthest corner."""
    reach = math.sqrt(np.max(corners[:, 0] ** 2 + corners[:, 1] ** 2))
    fastest, first = abs(v) + abs(w) * reach, math.inf
    cos, sin, farthest = math.cos(yaw), math.sin(yaw), reach + margin + abs(v) * most
    for index in range(len(points) if fastest else 0):
        east, north = points[index, 0] - x, points[index, 1] - y
        if east * east + north * north > farthest * farthest:
            continue
        ahead, left = cos * east + sin * north, cos * north - sin * east
        t, apart = 0.0, distance_to(corners, ahead, left)
        while t < min(first, most):
            step = max(apart - margin, _LEAST_STEP) / fastest
            before, apart = apart, _distance_after(corners, ahead, left, v, w, t + step)
            if apart < min(margin - 1e-9, before):
                first = t
            t += step
    return first


@compiled
def _distance_after(corners: Array, x: float, y: float, v: float, w: float, t: float) -> float:
    if abs(w) < 1e-6:
        return distance_to(corners, x - v * t, y)
    cos, sin, radius = math.cos(w * t), math.sin(w * t), v / w
    return distance_to(corners, cos * x + sin * (y - radius), cos * (y - radius) - sin * x + radius)


@compiled
def meets(
    walkers: Array,
    corners: Array,
    margin: float,
    pose: Array,
    curvature: float,
    travel: Array,
    step: float,
) -> bool:
    """Tell whether a robot that has driven `travel` at each step drives at someone who is too near.

    A row of `walkers` is x, y, vx, vy.
    """
    x, y, yaw = pose
    for index in range(1, len(travel)):
        driven, t = travel[index] - travel[index - 1], index * step
        yaw += curvature * abs(driven)
        cos, sin = math.cos(yaw), math.sin(yaw)
        x, y = x + driven * cos, y + driven * sin
        for walker in walkers:
            east, north = walker[0] + t * walker[2] - x, walker[1] + t * walker[3] - y
            ahead, left = cos * east + sin * north, cos * north - sin * east
            room = distance_to(corners, ahead, left)
            if (
                room < margin
                and room < distance_to(corners, ahead + 1e-3 * travel[-1], left) - 1e-9
            ):
                return True
    return False
