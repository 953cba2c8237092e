"""Things that look like a leg, and are known not to be the wearer's."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import Circle

_CELL, _SIDE = 0.1, 200  # m, and cells of a grid that wraps round
_MEMORY = 60.0  # s, as odometry drifts and bystanders leave
_POSSIBLE = -0.7, 2.2  # m by which a range may exceed the distance to any part of the wearer
_APART = 0.8  # m from the wearer's middle


class Fixtures:
    def __init__(self) -> None:
        self._until = np.zeros((_SIDE, _SIDE))

    def learn(self, t: float, places: Array, circles: tuple[Circle, ...], wearer: Point) -> None:
        """Note all places but the `wearer`'s; if that is NaN, those that the ranges rule out."""
        if circles:
            nearest = min(circles, key=lambda one: one.radius)
            _learn(self._until, float(t), places, *map(float, (*nearest, *wearer)))

    def forget(self, places: Array) -> None:
        _forget(self._until, places)

    def among(self, t: float, places: Array) -> Array:
        """Flag the fixtures. A row of `places` begins with x and y."""
        return _among(self._until, float(t), places)


@compiled
def _cell(place: Array) -> tuple[int, int]:
    return math.floor(place[0] / _CELL) % _SIDE, math.floor(place[1] / _CELL) % _SIDE


@compiled
def _learn(
    until: Array,
    t: float,
    places: Array,
    x: float,
    y: float,
    radius: float,
    wearer_x: float,
    wearer_y: float,
) -> None:
    for place in places:
        distance = math.sqrt((place[0] - x) ** 2 + (place[1] - y) ** 2)
        elsewhere = (place[0] - wearer_x) ** 2 + (place[1] - wearer_y) ** 2 > _APART**2
        ruled_out = math.isnan(wearer_x) and not _POSSIBLE[0] < radius - distance < _POSSIBLE[1]
        if distance < _SIDE * _CELL / 3 and (elsewhere or ruled_out):
            until[_cell(place)] = t + _MEMORY


@compiled
def _forget(until: Array, places: Array) -> None:
    for place in places:
        column, row = _cell(place)
        for east in -1, 0, 1:
            for north in -1, 0, 1:
                until[(column + east) % _SIDE, (row + north) % _SIDE] = 0.0


@compiled
def _among(until: Array, t: float, places: Array) -> Array:
    flags = np.empty(len(places), np.bool_)
    for index in range(len(places)):
        flags[index] = t < until[_cell(places[index])]
    return flags
