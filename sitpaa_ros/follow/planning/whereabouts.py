"""Where a person has gone who is out of sight, and by which way.

Walls lengthen each antenna's range by another amount, so one round may point anywhere. This finds
the walk from the last sighting that best explains all the rounds since, keeps out of the walls that
are known by now, and would not have shown in a scan.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.planning.viterbi import likeliest_walk
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import Circle
from sitpaa_ros.tracking.view import View, span

_CELL, _SIDE = 0.15, 160  # m, and cells; the start of the walk is in the middle
_PERIOD = 0.5  # s between looks
_MOST_LOOKS, _FARTHEST = 70, 9.5  # beyond so many, or so many metres, the older half is settled
_SURE_RANGE = 6.0  # m within which a scan shows legs
_LEAST_WALL = 5  # cells within half a metre; anything smaller may be the person's own legs
# Costs are in nats, and were fitted on simulated homes. These are for each cell that is entered.
_WALKING, _STANDING = 0.3, 0.5  # by what the legs seem to do
_NEVER_SEEN, _BESIDE_A_WALL = 0.1, 0.8
_THROUGH_A_WALL = 20.0  # a door may have closed behind them
# These are for each look.
_SEEN_THROUGH, _OUTLIER = 6.0, 8.0
_NEW_ERRORS, _SAME_ERRORS = 0.5, 0.15  # its weight; the errors last while nobody moves
_UNLIKELY = 15.0  # behind the likeliest place


class _Look(NamedTuple):
    circles: Array
    view: View
    stands: bool
    weight: float


class Whereabouts:
    def __init__(self, last_seen: Point) -> None:
        self.path: list[Point] = [last_seen]  # it ends at their likeliest place
        self._settled: list[Point] = []
        self._t = -math.inf
        self._start_from(last_seen, [])
        self._odds: tuple[Array, Array] = self._corner, np.zeros((_SIDE, _SIDE))

    def see(
        self, t: float, circles: tuple[Circle, ...], view: View, things: Array, *, stands: bool
    ) -> None:
        if t - self._t < _PERIOD - 0.01 or not circles:
            return
        rows, self._t, looks = np.array(circles, float), t, self._looks
        same = stands and bool(looks) and math.dist(view[1:3], looks[-1].view[1:3]) < _CELL / 3
        self._add(_Look(rows, view, stands, _SAME_ERRORS if same else _NEW_ERRORS))
        walk = self._solve(things)
        self.path = self._settled + walk
        if len(looks) >= _MOST_LOOKS or math.dist(walk[0], walk[-1]) > _FARTHEST:
            half = len(looks) // 2
            self._settled = [*dict.fromkeys(self._settled + walk[:half])][-_MOST_LOOKS:]
            self._start_from(walk[half], looks[half:])

    def allows(self, place: Point) -> bool:
        """Tell whether they may be within half a metre of here."""
        corner, odds = self._odds
        low, high = (
            np.clip(np.rint((place - corner) / _CELL) + side, 0, _SIDE).astype(int)
            for side in (-4, 5)
        )
        return bool(odds[low[0] : high[0], low[1] : high[1]].min(initial=math.inf) < _UNLIKELY)

    def _start_from(self, place: Point, looks: list[_Look]) -> None:
        self._corner = np.array(place, float) - _CELL * (_SIDE // 2)
        self._seen = np.zeros((_SIDE, _SIDE), np.bool_)
        self._looks: list[_Look] = []
        self._costs: list[Array] = []  # of each cell, by each look
        self._box = np.array(
            [[_SIDE // 2] * 2] * 2
        )  # the first and last cells that any look allows
        for look in looks:
            self._add(look)

    def _add(self, look: _Look) -> None:
        self._looks.append(look)
        costs = _misfits(self._corner, look.circles, look.view, self._seen, self._box)
        self._costs.append(costs * np.float32(look.weight))

    def _solve(self, things: Array) -> list[Point]:
        low, high = np.maximum(self._box[0] - 2, 0), self._box[1] + 3
        box = np.s_[low[0] : high[0], low[1] : high[1]]
        prices = np.array([_STANDING if one.stands else _WALKING for one in self._looks], "f4")
        ground = _ground(self._corner, things, self._seen)[box].copy()
        cells, totals = likeliest_walk(
            np.array([one[box] for one in self._costs]), prices, ground, _SIDE // 2 - low
        )
        corner = self._corner + _CELL * low
        self._odds = corner, totals - totals.min()
        return [(x, y) for x, y in (corner + _CELL * cells).tolist()]


@compiled
def _ground(corner: Array, things: Array, seen: Array) -> Array:
    """Return what it costs to enter each cell, beside the step itself."""
    occupied, is_wall = np.zeros((_SIDE, _SIDE), np.int8), np.zeros((_SIDE, _SIDE), np.bool_)
    beside = np.zeros((_SIDE, _SIDE), np.bool_)
    for x, y in things:
        column, row = round((x - corner[0]) / _CELL), round((y - corner[1]) / _CELL)
        if 3 <= column < _SIDE - 3 and 3 <= row < _SIDE - 3:
            occupied[column, row] = 1
    for column, row in np.argwhere(occupied):
        if occupied[column - 3 : column + 4, row - 3 : row + 4].sum() >= _LEAST_WALL:
            is_wall[column, row], beside[column - 1 : column + 2, row - 1 : row + 2] = True, True
    return (_THROUGH_A_WALL * is_wall + _BESIDE_A_WALL * beside + _NEVER_SEEN * ~seen).astype(
        np.float32
    )


@compiled
def _misfits(corner: Array, circles: Array, view: View, seen: Array, box: Array) -> Array:
    """Return what speaks against each cell. Mark those that are `seen`, and widen the `box`."""
    costs = np.full((_SIDE, _SIDE), _OUTLIER, np.float32)
    usual = 0.1 + 0.1 * circles[0, 2]  # m too long: the farther, the more walls
    for column in range(_SIDE):
        for row in range(_SIDE):
            x, y = corner[0] + _CELL * column, corner[1] + _CELL * row
            least, most = math.inf, -math.inf
            for index in range(len(circles)):
                apart = math.sqrt((x - circles[index, 0]) ** 2 + (y - circles[index, 1]) ** 2)
                least, most = (
                    min(least, circles[index, 2] - apart),
                    max(most, circles[index, 2] - apart),
                )
            if least < -1.0:
                continue
            cost = (max(0.1 - least, 0.0) / 0.25) ** 2 / 2 + abs(least - usual) / (0.3 + usual)
            # About half the time both antennas look through the same walls.
            cost += min(((most - least) / 0.1) ** 2 / 2, 1.0 + (most - least) / 0.4)
            if apart < _SURE_RANGE:
                distance, nearest, farthest = span(view, x, y, _CELL)
                seen[column, row] |= distance < farthest
                cost += _SEEN_THROUGH * (distance + 2 * _CELL < nearest)
            costs[column, row] = min(cost, _OUTLIER)
            if cost < _OUTLIER / 2:
                box[0, 0], box[0, 1] = min(box[0, 0], column), min(box[0, 1], row)
                box[1, 0], box[1, 1] = max(box[1, 0], column), max(box[1, 1], row)
    return costs
