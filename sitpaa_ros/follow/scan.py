"""What a laser scan says about the way ahead."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point

_BODY_WIDTH = 0.25  # m to either side of a line, within which a return may be the person


class Scan(NamedTuple):
    """The fields of `sensor_msgs/LaserScan` that matter."""

    t: float
    angle_min: float
    angle_increment: float
    range_min: float
    range_max: float
    ranges: Array

    def points(self, scanner: Pose) -> Array | None:
        """Return the returns in the scanner's parent frame, or None if no beam has a reading."""
        ranges = np.asarray(self.ranges, dtype=float)
        # REP 117: -Inf is too close to measure, +Inf is nothing in range, NaN is no reading.
        ranges = np.where(np.isneginf(ranges), self.range_min, ranges)
        readings = ranges >= self.range_min
        valid = (
            math.isfinite(self.angle_min + self.angle_increment) and self.range_max > self.range_min
        )
        if not (valid and readings.any()):
            return None
        beams = np.flatnonzero(readings & (ranges <= self.range_max) & np.isfinite(ranges))
        angles = scanner.yaw + self.angle_min + self.angle_increment * beams
        return scanner[:2] + ranges[beams, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def free_distance(points: Array, robot: Pose, curvature: float, radius: float) -> float:
    """Return how far a circle can drive along an arc before it touches a point."""
    cos, sin = math.cos(robot.yaw), math.sin(robot.yaw)
    x, y = ((points - robot[:2]) @ np.array([[cos, -sin], [sin, cos]])).T
    if abs(curvature) < 1e-3:
        along, aside = x, y
    else:
        along = np.arctan2(x * abs(curvature), 1 - y * curvature) / abs(curvature)
        aside = np.hypot(x, y - 1 / curvature) - 1 / abs(curvature)
    hit = (along > 0) & (np.abs(aside) < radius)
    return float(np.min(along[hit] - np.sqrt(radius**2 - aside[hit] ** 2), initial=math.inf))


def nearest_body(points: Array, robot: Point, trail: Sequence[Point], person: Point) -> float:
    """Return the distance to the nearest return that could be the person.

    That is one on the line of sight and on their trail: the wall of a corner is only on the first.
    """
    sighted = points[_distances(points, np.array([robot, person])) < _BODY_WIDTH]
    on_trail = sighted[_distances(sighted, np.array([robot, *trail, person])) < _BODY_WIDTH]
    return float(np.min(np.linalg.norm(on_trail - robot, axis=1), initial=math.inf))


def _distances(points: Array, line: Array) -> Array:
    """Return each point's distance from a polyline; infinite for one behind its start."""
    starts, spans = line[:-1], np.diff(line, axis=0)
    offsets = points[:, None] - starts
    shares = np.sum(offsets * spans, axis=2) / (np.sum(spans**2, axis=1) + 1e-12)
    apart = np.linalg.norm(offsets - np.clip(shares, 0, 1)[..., None] * spans, axis=2)
    apart[shares[:, 0] < 0, 0] = math.inf
    return apart.min(axis=1)
