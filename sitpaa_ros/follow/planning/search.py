"""A* on a grid of costs, and making its path smooth."""

from __future__ import annotations

import heapq
import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.planning.field import CELL, Field, at, in_sight
from sitpaa_ros.geometry import Array

SPACING = 0.1  # m between the points of a path
ELBOW_ROOM = 0.3  # m beside the robot, within which clearance has a cost
ON_THE_TRAIL = 0.35  # m from the trail, at which its pull ends
# Costs for each metre driven, beside 1 for the metre itself.
_TOUCHING, _OFF_THE_TRAIL = 8.0, 1.0
_HELD_UP = 3.0  # for each metre by which the path ends short of the goal
_NEAR_ENOUGH = 0.7  # m
_PASSES = 8
_STEPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


@compiled
def cheapest_path(
    clearance: Field,
    walls: Field,
    trail: Field,
    floor: Field,
    waypoints: Array,
    half_width: float,
) -> tuple[Array, bool]:
    """Return a path from the first waypoint to the last, and True; or else as far as it gets.

    It keeps to cells where the `floor` is negative, and where the robot fits. From a place where
    it does not, it may go wherever there is no less room.
    """
    room, (columns, rows) = clearance.metres, clearance.metres.shape
    start_x, start_y = _cell(walls, waypoints[0])
    goal_x, goal_y = _cell(walls, waypoints[-1])
    costs, came_by = np.full(room.shape, np.inf, np.float32), np.full(room.shape, -1, np.int8)
    done = np.zeros(room.shape, np.bool_)
    costs[start_x, start_y], frontier = 0.0, [(0.0, start_x * rows + start_y)]
    best, lowest = (start_x, start_y), math.inf
    while frontier:
        bound, cell = heapq.heappop(frontier)
        x, y = divmod(cell, rows)
        if bound > lowest:
            break
        if done[x, y]:
            continue
        done[x, y] = True
        total = costs[x, y] + _HELD_UP * _shortfall(walls, x, y, waypoints[-1])
        if total < lowest:
            best, lowest = (x, y), total
        for step in range(len(_STEPS)):
            to_x, to_y = x + _STEPS[step, 0], y + _STEPS[step, 1]
            if not (0 <= to_x < columns and 0 <= to_y < rows) or done[to_x, to_y]:
                continue
            if room[to_x, to_y] < min(half_width, room[x, y]) or floor.metres[to_x, to_y] > 0:
                continue
            tight = max(1 - (room[to_x, to_y] - half_width) / ELBOW_ROOM, 0.0)
            rate = (
                1 + _TOUCHING * tight**2 + _OFF_THE_TRAIL * trail.metres[to_x, to_y] / ON_THE_TRAIL
            )
            cost = costs[x, y] + rate * CELL * (math.sqrt(2) if to_x != x and to_y != y else 1.0)
            if cost < costs[to_x, to_y]:
                costs[to_x, to_y], came_by[to_x, to_y] = cost, step
                rest = CELL * math.hypot(goal_x - to_x, goal_y - to_y)
                heapq.heappush(frontier, (cost + rest, to_x * rows + to_y))
    if lowest == math.inf:
        best = _farthest_on(walls, done, waypoints)
    return _traced(walls, came_by, best[0], best[1], waypoints[0]), lowest < math.inf


@compiled
def _cell(grid: Field, place: Array) -> tuple[int, int]:
    return round((place[0] - grid.x) / CELL), round((place[1] - grid.y) / CELL)


@compiled
def _shortfall(walls: Field, column: int, row: int, place: Array) -> float:
    """Return the metres from a cell to a place; infinite unless that is near and in sight."""
    x, y = walls.x + CELL * column, walls.y + CELL * row
    short = math.sqrt((place[0] - x) ** 2 + (place[1] - y) ** 2)
    return short if short < _NEAR_ENOUGH and in_sight(walls, x, y, place[0], place[1]) else math.inf


@compiled
def _farthest_on(walls: Field, reached: Array, waypoints: Array) -> tuple[int, int]:
    """Return the reached cell that is nearest to the last waypoint which has one."""
    around, best, least = int(_NEAR_ENOUGH / CELL), _cell(walls, waypoints[0]), math.inf
    for index in range(len(waypoints) - 2, 0, -1):
        x, y = _cell(walls, waypoints[index])
        for column in range(max(x - around, 0), min(x + around, reached.shape[0])):
            for row in range(max(y - around, 0), min(y + around, reached.shape[1])):
                if reached[column, row] and CELL * math.hypot(column - x, row - y) < least:
                    short = _shortfall(walls, column, row, waypoints[index])
                    best, least = ((column, row), short) if short < least else (best, least)
        if least < math.inf:
            break
    return best


@compiled
def _traced(grid: Field, came_by: Array, x: int, y: int, start: Array) -> Array:
    """Return every second cell of the path that ends here, from its exact start."""
    path, count = np.empty((came_by.size // 2 + 2, 2)), 0
    while came_by[x, y] >= 0:
        path[count // 2, 0], path[count // 2, 1] = grid.x + CELL * x, grid.y + CELL * y
        step, count = came_by[x, y], count + 1
        x, y = x - _STEPS[step, 0], y - _STEPS[step, 1]
    length = (count + 1) // 2
    path[length, 0], path[length, 1] = start[0], start[1]
    return path[: length + 1][::-1].copy()


@compiled
def smooth(path: Array, clearance: Field, half_width: float) -> None:
    """Even out the steps of the grid and the sway of the trail, wherever that costs no room."""
    for _ in range(_PASSES):
        for index in range(1, len(path) - 1):
            x = (path[index - 1, 0] + 2 * path[index, 0] + path[index + 1, 0]) / 4
            y = (path[index - 1, 1] + 2 * path[index, 1] + path[index + 1, 1]) / 4
            before = min(at(clearance, path[index, 0], path[index, 1]), half_width + ELBOW_ROOM / 2)
            if at(clearance, x, y) > before - 0.002:
                path[index, 0], path[index, 1] = x, y


@compiled
def pulled_taut(path: Array, walls: Field, x: float, y: float) -> tuple[float, float, float]:
    """Return the length of a string along the path and on to a place, and its last corner."""
    length, corner = 0.0, 0
    while corner < len(path) - 1 and not in_sight(walls, path[corner, 0], path[corner, 1], x, y):
        start, corner = path[corner], corner + 1
        while corner < len(path) - 1 and not in_sight(
            walls, path[corner, 0], path[corner, 1], x, y
        ):
            if not in_sight(walls, start[0], start[1], path[corner + 1, 0], path[corner + 1, 1]):
                break
            corner += 1
        length += math.hypot(path[corner, 0] - start[0], path[corner, 1] - start[1])
    last_x, last_y = path[corner]
    return length + math.hypot(x - last_x, y - last_y), last_x, last_y
