"""How a person picks a way round the robot, as an offset from the path that they meant."""

import heapq
import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.planar import clearance

# Metres from the pelvis: the least that they squeeze by with, and what they prefer.
_TO_THE_ROBOT, _TO_A_WALL = (0.3, 0.45), (0.22, 0.35)
_UNEASE = 20.0  # the extra effort of a step, for each metre of room that is lacking
_LOOK_AHEAD, _NEXT_STEP, _BACK_ON_THE_PATH = 1.6, 0.2, 0.6  # m
_HALT_FRAMES = 9  # of their path; a glance and half a halt
_CELL, _HALF = 0.05, 50  # m, and cells from the person to the edge of what they consider
_STEPS = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if math.gcd(x, y) == 1])


@compiled
def choose_way(
    path: Array, offset: Array, robot: Array, segments: Array, circles: Array
) -> tuple[float, float, float, float]:
    """Return x and y of the offset to make for, how steeply, and at what share of their pace.

    A row of `path` is x, y and the distance stepped so far, from now on. `robot` is x, y, radius.
    They take the robot to stay where it is, so it is up to the robot not to run into them.
    """
    stepped = path[:, 2] - path[0, 2]
    rooms = np.sqrt((path[:, 0] - robot[0]) ** 2 + (path[:, 1] - robot[1]) ** 2) - robot[2]
    near = np.flatnonzero((rooms < _TO_THE_ROBOT[1]) & (stepped < _LOOK_AHEAD))
    if not len(near) and math.hypot(offset[0], offset[1]) < _CELL:
        return 0.0, 0.0, 1.0, 1.0
    past = stepped[near[-1]] + _NEXT_STEP if len(near) else 0.0
    end = min(np.searchsorted(stepped, max(past, _BACK_ON_THE_PATH)), len(path) - 1)
    start, goal = path[0, :2] + offset, path[end, :2].copy()
    if rooms[end] < _TO_THE_ROBOT[0] + _CELL:  # they meant to stop where it stands
        outwards = (robot[2] + _TO_THE_ROBOT[0] + _CELL) / max(rooms[end] + robot[2], 1e-3)
        goal = robot[:2] + (goal - robot[:2]) * outwards
    way = _way(start, goal, robot, segments, circles)
    if not len(way):  # they walk up to it and wait
        tight = np.flatnonzero(rooms < _TO_THE_ROBOT[0] + _CELL)
        end = max(tight[0] - 1, 0) if len(tight) else end
        way = _way(start, path[end, :2].copy(), robot, segments, circles)
        if end < _HALT_FRAMES or not len(way):
            return offset[0], offset[1], 0.0, 0.0
    if len(way) < 2:
        return offset[0], offset[1], 0.0, 1.0
    along = np.append(0.0, np.cumsum(np.sqrt(((way[1:] - way[:-1]) ** 2).sum(axis=1))))
    step = min(_NEXT_STEP, along[-1])
    meant = max(stepped[end] * step / along[-1], 1e-3)
    x = np.interp(step, along, way[:, 0]) - np.interp(meant, stepped, path[:, 0])
    y = np.interp(step, along, way[:, 1]) - np.interp(meant, stepped, path[:, 1])
    return x, y, math.hypot(x - offset[0], y - offset[1]) / meant, min(meant / step, 1.0)


@compiled
def _way(start: Array, goal: Array, robot: Array, segments: Array, circles: Array) -> Array:
    """Return the points of the easiest way, by A*; none if they cannot get there."""
    side = 2 * _HALF + 1
    end_x, end_y = (
        _HALF + round((goal[0] - start[0]) / _CELL),
        _HALF + round((goal[1] - start[1]) / _CELL),
    )
    # Their own path is taken to be passable, and anyone may step away from what is too near.
    wall = min(
        clearance(start[0], start[1], segments, circles),
        clearance(goal[0], goal[1], segments, circles),
    )
    least = (
        min(_TO_A_WALL[0], wall - _CELL / 2),
        min(_TO_THE_ROBOT[0], _room(robot, start[0], start[1])),
    )
    costs, efforts = np.full((side, side), math.inf), np.zeros((side, side))
    came_by, frontier = np.zeros((side, side), np.int64), [(0.0, _HALF, _HALF)]
    costs[_HALF, _HALF] = 0.0
    while frontier:
        _, x, y = heapq.heappop(frontier)
        if x == end_x and y == end_y:
            cells = [(x, y)]
            while x != _HALF or y != _HALF:
                x, y = x - _STEPS[came_by[x, y], 0], y - _STEPS[came_by[x, y], 1]
                cells.append((x, y))
            return start + _CELL * (np.array(cells[::-1]) - _HALF)
        for step in range(len(_STEPS)):
            to_x, to_y = x + _STEPS[step, 0], y + _STEPS[step, 1]
            if not (0 <= to_x < side and 0 <= to_y < side):
                continue
            if not efforts[to_x, to_y]:
                east, north = start[0] + _CELL * (to_x - _HALF), start[1] + _CELL * (to_y - _HALF)
                efforts[to_x, to_y] = _effort(
                    clearance(east, north, segments, circles), _room(robot, east, north), least
                )
            cost = costs[x, y] + efforts[to_x, to_y] * math.hypot(to_x - x, to_y - y)
            if cost < costs[to_x, to_y]:
                costs[to_x, to_y], came_by[to_x, to_y] = cost, step
                heapq.heappush(
                    frontier, (cost + math.hypot(end_x - to_x, end_y - to_y), to_x, to_y)
                )
    return np.empty((0, 2))


@compiled
def _room(robot: Array, x: float, y: float) -> float:
    return math.hypot(x - robot[0], y - robot[1]) - robot[2]


@compiled
def _effort(to_a_wall: float, to_the_robot: float, least: tuple[float, float]) -> float:
    if to_a_wall < max(least[0], 2 * _CELL) or to_the_robot < least[1]:
        return math.inf
    return 1 + _UNEASE * (
        max(_TO_A_WALL[1] - to_a_wall, 0.0) + max(_TO_THE_ROBOT[1] - to_the_robot, 0.0)
    )
