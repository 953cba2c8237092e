"""A scan as a measurement model: clusters of returns that could be legs."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.tracking.detections import MOVED, SHAPED
from sitpaa_ros.tracking.view import View, span

_GAP = 0.1  # m between neighbouring returns of one thing, beside the spacing of the beams
_THINNEST, _ONE_LEG, _TWO_LEGS = 0.035, 0.22, 0.6  # m wide; a chair's leg is thinner
_SHIN = 0.075  # m: the least width of a clothed shin that is seen whole
_FREE = 0.35  # m round someone who stands
_RADIUS = 0.05  # m from a shin's near side to its middle
_FARTHEST = 8.0  # m
_LOST_BEAMS = 2  # in a row, within one thing


@compiled
def find_legs(view: View, points: Array, earlier: View) -> Array:
    """Return rows of x, y and the evidence of a person. A cluster as wide as two legs gives two.

    Whatever stands where the `earlier` scan saw through has moved.
    """
    count, readings = len(points), view.readings
    legs, found = np.empty((count + 1, 3)), 0
    # Starting at a break keeps a leg whole where an all-round scan begins and ends.
    origin = 0
    if count * abs(view.increment) > math.tau - 0.05:
        while origin < count - 1 and abs(readings[origin] - readings[origin - 1]) < _GAP:
            origin += 1
    first = last = -1
    for beam in range(origin, origin + count + 1):
        ended = beam == origin + count
        if not (ended or readings[beam % count] < math.inf):
            continue
        gap = _GAP + 2 * readings[beam % count] * abs(view.increment)
        if first >= 0 and (
            ended or beam - last > _LOST_BEAMS + 1 or _apart(points, last, beam) > gap
        ):
            found += _add_legs(view, points, earlier, first, last, legs[found:])
            first = -1
        first, last = beam if first < 0 else first, beam
    return legs[:found]


@compiled
def _apart(points: Array, first: int, second: int) -> float:
    one, other = points[first % len(points)], points[second % len(points)]
    return math.hypot(one[0] - other[0], one[1] - other[1])


@compiled
def _add_legs(view: View, points: Array, earlier: View, first: int, last: int, out: Array) -> int:
    distance, step = view.readings[first % len(points)], abs(view.increment)
    width = _apart(points, first, last) + distance * step
    # A lone return is a leg only so far off that the beams are as far apart as a shin is wide.
    too_few = first == last and distance * step < _RADIUS
    if too_few or not (_THINNEST < width < _TWO_LEGS and distance < _FARTHEST):
        return 0
    parts = 2 if width > _ONE_LEG and last > first else 1
    out[:parts] = 0.0
    for beam in range(first, last + 1):
        x, y = points[beam % len(points)]
        if not math.isnan(x):
            sums = out[parts * (beam - first) // (last - first + 1)]
            sums[0], sums[1], sums[2] = sums[0] + x, sums[1] + y, sums[2] + 1
    for leg in out[:parts]:
        dx, dy = leg[0] / leg[2] - view.x, leg[1] / leg[2] - view.y
        outwards = 1 + _RADIUS / max(math.hypot(dx, dy), _RADIUS)
        leg[0], leg[1] = view.x + dx * outwards, view.y + dy * outwards
        leg[2] = 0.0
    # A wall that the beams graze breaks into pieces of any width, which come and go.
    if abs(view.readings[last % len(points)] - distance) > 0.7 * width:
        return parts
    shaped = width > _SHIN and last > first + 1 and _stands_free(view, first, last)
    for leg in out[:parts]:
        behind = _reading_behind(view, earlier, leg[0], leg[1])
        # No return proves little: a smooth wall gives one only where the beams meet it squarely.
        moved = behind < math.inf or (behind == math.inf and shaped)
        leg[2] = MOVED if moved else SHAPED * shaped
    return parts


@compiled
def _reading_behind(view: View, earlier: View, x: float, y: float) -> float:
    """Return what the earlier scan read if it saw through this place, and otherwise NaN."""
    # A thin post may have slipped between two beams, and odometry errs in a turn.
    turned = abs((view.first_angle - earlier.first_angle + math.pi) % math.tau - math.pi)
    slack = (0.01 + 0.1 * turned) * math.hypot(x - view.x, y - view.y)
    distance, least, _ = span(earlier, x, y, 2 * _RADIUS + slack)
    return least if distance + 4 * _RADIUS < min(least, earlier.range_max) else math.nan


@compiled
def _stands_free(view: View, first: int, last: int) -> bool:
    """Tell whether no more than two legs' width of anything lies at its distance, or hides it."""
    count = len(view.readings)
    distance = view.readings[first % count]
    spacing = distance * abs(view.increment)
    reach, filled = int(min(_FREE / spacing, count / 8)), 0
    for beam in range(first - reach, last + reach + 1):
        filled += view.readings[beam % count] < distance + _FREE
    return filled * spacing < 2 * _ONE_LEG - _SHIN
