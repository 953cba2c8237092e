"""What the scans have shown near the robot, with what has since left their view.

It is a set of points, so it rolls along by itself, and is as exact as the scan.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.view import NO_VIEW, View

REACH = 8.0  # m
_CELL = 0.04  # m; each keeps its newest point
_MOST = 6000  # points
_BODY = 0.5  # m round a person, which holds a stride, a stick or a frame
_JOINED = 0.13  # m between two points of one thing
_NOISE = 0.04  # m by which a return may fall short of the surface
_VEIL = 11.0  # a surface within 5 degrees of the beam is a mixed pixel behind an edge


class RollingMap:
    def __init__(self) -> None:
        self.view = NO_VIEW
        self.points: Array = np.empty((0, 2))  # those of the newest scan come first
        self.things = self.points  # those of them that are not known to be people
        self.fresh = 0  # how many those are
        self.obstacles: Array = self.points  # the same, with every return of the newest scan

    def add(self, scan: Scan, readings: Array, scanner: Pose) -> None:
        self.view, returns = View.of(scan, readings, scanner), scan.points(readings, scanner)
        self.points, self.fresh = _merged(self.things, returns, self.view, float(scan.range_min))
        self.things = self.points
        self.obstacles = np.concatenate([returns[readings < math.inf], self.points[self.fresh :]])

    def forget(self, people: Array) -> None:
        """Take flags of the points that are people, who would else leave a ghost behind them."""
        self.things = self.points[~people]

    def loose(self, place: Point) -> Array:
        """Flag the points that may be someone who stands here, and are not part of a wall."""
        return _loose(self.points, *map(float, place))

    def is_built_in(self, place: Point) -> bool:
        """Tell whether all that is here belongs to something larger, as a door frame does."""
        near = np.abs(self.points - place).max(axis=1) < _BODY / 2
        return bool(near.any() and not self.loose(place)[near].any())


@compiled
def _merged(old: Array, returns: Array, view: View, range_min: float) -> tuple[Array, int]:
    side = 2 * int(REACH / _CELL) + 3
    taken, points, count = np.zeros((side, side), np.bool_), np.empty((_MOST, 2)), 0
    for beam in range(len(returns)):
        if view.readings[beam] < REACH and not _is_a_veil(view, beam):
            count = _keep(points, count, taken, view, returns[beam, 0], returns[beam, 1])
    fresh = count
    for x, y in old:
        distance = math.sqrt((x - view.x) ** 2 + (y - view.y) ** 2)
        if distance < REACH and not (distance > range_min and _is_reached(view, x, y, distance)):
            count = _keep(points, count, taken, view, x, y)
    return points[:count].copy(), fresh


@compiled
def _keep(points: Array, count: int, taken: Array, view: View, x: float, y: float) -> int:
    column = math.floor(x / _CELL) - math.floor(view.x / _CELL) + len(taken) // 2
    row = math.floor(y / _CELL) - math.floor(view.y / _CELL) + len(taken) // 2
    if count == len(points) or taken[column, row]:
        return count
    taken[column, row], points[count, 0], points[count, 1] = True, x, y
    return count + 1


@compiled
def _is_a_veil(view: View, beam: int) -> bool:
    readings = view.readings
    if not 0 < beam < len(readings) - 1:
        return False
    before, after = readings[beam] - readings[beam - 1], readings[beam + 1] - readings[beam]
    steep = max(_VEIL * readings[beam] * abs(view.increment), 2 * _NOISE)
    return bool(
        before * after > 0 and steep < abs(before) < math.inf and steep < abs(after) < math.inf
    )


@compiled
def _is_reached(view: View, x: float, y: float, distance: float) -> bool:
    """Tell whether the beams on both sides get as far as a point, and so replace or refute it."""
    per_turn = math.tau / abs(view.increment)
    beam = int((math.atan2(y - view.y, x - view.x) - view.first_angle) / view.increment % per_turn)
    other = (beam + 1) % round(per_turn)
    if max(beam, other) >= len(view.readings) or distance > view.range_max:
        return False
    return bool(
        view.readings[beam] > distance - _NOISE and view.readings[other] > distance - _NOISE
    )


@compiled
def _loose(points: Array, x: float, y: float) -> Array:
    """Flood inwards from the points just beyond the body."""
    squared = (points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2
    loose = squared < _BODY**2
    nearby = np.flatnonzero(squared < (_BODY + _JOINED) ** 2)
    others = [index for index in nearby if not loose[index]]
    while others:
        other = points[others.pop()]
        for index in nearby:
            apart = (points[index, 0] - other[0]) ** 2 + (points[index, 1] - other[1]) ** 2
            if loose[index] and apart < _JOINED**2:
                loose[index] = False
                others.append(index)
    return loose
