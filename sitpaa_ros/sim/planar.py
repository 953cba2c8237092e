"""Compiled geometry of the floor plan.

A row of `segments` is x1, y1, x2, y2, and a row of `circles` is x, y, radius.
"""

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

_TINY = 1e-12


@compiled
def crossing(x: float, y: float, dx: float, dy: float, segment: Array) -> float:
    """Return how many times (dx, dy) leads from (x, y) to the segment; infinite if it misses."""
    east, north = segment[0] - x, segment[1] - y
    span_x, span_y = segment[2] - segment[0], segment[3] - segment[1]
    facing = dx * span_y - dy * span_x
    if abs(facing) < _TINY or not 0.0 <= (east * dy - north * dx) / facing <= 1.0:
        return math.inf
    along = (east * span_y - north * span_x) / facing
    return along if along > 0.0 else math.inf


@compiled
def hidden(x: float, y: float, to_x: float, to_y: float, segments: Array) -> bool:
    """Tell whether a segment lies between two points."""
    nearest = math.inf
    for segment in segments:
        nearest = min(nearest, crossing(x, y, to_x - x, to_y - y, segment))
    return nearest < 1.0


@compiled
def cast(x: float, y: float, yaw: float, beams: Array, segments: Array, circles: Array) -> Array:
    """Return how far each beam gets from a pose. `beams` has a row of cosines and one of sines."""
    dx = beams[0] * math.cos(yaw) - beams[1] * math.sin(yaw)
    dy = beams[0] * math.sin(yaw) + beams[1] * math.cos(yaw)
    ranges = np.full(len(dx), math.inf)
    for segment in segments:
        x1, y1, x2, y2 = segment[0] - x, segment[1] - y, segment[2] - x, segment[3] - y
        for beam in range(len(ranges)):
            # Most beams pass both ends on one side, which takes no division to see.
            if (x1 * dy[beam] - y1 * dx[beam]) * (x2 * dy[beam] - y2 * dx[beam]) <= 0.0:
                ranges[beam] = min(ranges[beam], crossing(x, y, dx[beam], dy[beam], segment))
    for circle in circles:
        east, north, radius = circle[0] - x, circle[1] - y, circle[2]
        for beam in range(len(ranges)):
            aside = east * dy[beam] - north * dx[beam]
            along = east * dx[beam] + north * dy[beam]
            if abs(aside) < radius and along > 0.0:
                surface = max(along - math.sqrt(radius**2 - aside**2), 0.0)
                ranges[beam] = min(ranges[beam], surface)
    return ranges


@compiled
def clearance(x: float, y: float, segments: Array, circles: Array) -> float:
    """Return the distance from a point to the nearest surface."""
    nearest = math.inf
    for segment in segments:
        east, north = x - segment[0], y - segment[1]
        span_x, span_y = segment[2] - segment[0], segment[3] - segment[1]
        share = (east * span_x + north * span_y) / (span_x**2 + span_y**2 + _TINY)
        share = min(max(share, 0.0), 1.0)
        apart = math.sqrt((east - share * span_x) ** 2 + (north - share * span_y) ** 2)
        nearest = min(nearest, apart)
    for circle in circles:
        nearest = min(nearest, math.sqrt((x - circle[0]) ** 2 + (y - circle[1]) ** 2) - circle[2])
    return nearest
