"""A distance field: how far each place near the robot is from the nearest of some things."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

CELL = 0.05  # m
_SOLID = 0.06  # m; a line that comes this near to a point of the map passes through something


class Field(NamedTuple):
    x: float  # of the first cell's middle
    y: float
    metres: Array

    @classmethod
    def between(cls, low: Array, high: Array, farthest: float) -> Field:
        """Its cells are those of the odometry frame, so that a route does not shift with it."""
        first, last = np.floor(low / CELL), np.ceil(high / CELL)
        shape = (last - first + 1).astype(int)
        return cls(float(first[0] * CELL), float(first[1] * CELL), np.full(shape, farthest, "f4"))

    def filled(self, farthest: float) -> Field:
        return self._replace(metres=np.full_like(self.metres, farthest))

    def copy(self) -> Field:
        return self._replace(metres=self.metres.copy())


@compiled
def add_discs(field: Field, centres: Array, radius: float, farthest: float) -> None:
    """Lower the field to the distance from each disc's edge, where that is under `farthest`."""
    metres, reach = field.metres, (radius + farthest) / CELL
    rows = np.arange(metres.shape[1]).astype(np.float32)
    for index in range(len(centres)):
        x, y = (centres[index, 0] - field.x) / CELL, (centres[index, 1] - field.y) / CELL
        low, high = max(math.ceil(y - reach), 0), min(math.floor(y + reach) + 1, len(rows))
        for column in range(
            max(math.ceil(x - reach), 0), min(math.floor(x + reach) + 1, len(metres))
        ):
            across, cells, along = np.float32((column - x) ** 2), metres[column, low:], rows[low:]
            for row in range(high - low):
                apart = np.sqrt(across + (along[row] - np.float32(y)) ** 2)
                cells[row] = min(cells[row], apart * np.float32(CELL) - np.float32(radius))


@compiled
def at(field: Field, x: float, y: float) -> float:
    """Interpolate. Beyond the field's edge nothing is known."""
    metres, x, y = field.metres, (x - field.x) / CELL, (y - field.y) / CELL
    column, row = math.floor(x), math.floor(y)
    if not (0 <= column < metres.shape[0] - 1 and 0 <= row < metres.shape[1] - 1):
        return math.inf
    x, y = x - column, y - row
    below = (1 - x) * metres[column, row] + x * metres[column + 1, row]
    above = (1 - x) * metres[column, row + 1] + x * metres[column + 1, row + 1]
    return (1 - y) * below + y * above


@compiled
def least_along(field: Field, x: float, y: float, to_x: float, to_y: float) -> float:
    """Return the least distance on a straight line, leaving out its start."""
    steps = math.ceil(2 * math.hypot(to_x - x, to_y - y) / CELL) + 1
    least = math.inf
    for step in range(1, steps + 1):
        share = step / steps
        least = min(least, at(field, x + share * (to_x - x), y + share * (to_y - y)))
    return least


@compiled
def in_sight(walls: Field, x: float, y: float, to_x: float, to_y: float) -> bool:
    return least_along(walls, x, y, to_x, to_y) > _SOLID


@compiled
def free_length(field: Field, x: float, y: float, angle: float, least: float, most: float) -> float:
    """Return how far a ray gets, up to `most`, before the distance falls under `least`."""
    length, least = 0.0, min(least, at(field, x, y) - 1e-3)
    while length < most:
        further = min(length + CELL / 2, most)
        if at(field, x + further * math.cos(angle), y + further * math.sin(angle)) < least:
            break
        length = further
    return length
