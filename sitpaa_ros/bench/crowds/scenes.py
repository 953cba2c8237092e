"""The four scenes. Widths and counts are Follow-Bench's; the floor plans and routes are ours."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sitpaa_ros.bench.crowds.rules import GAP, PERSON_SPEED
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim import planar

_SLOWEST = 1.0  # m/s
_WALK = 10.0  # m; the leader goes from this far before the middle to this far beyond it
_DOOR, _CORRIDOR = 2.8, 5.6  # m wide
_PASSAGE = 0.8  # m at least between boxes, so that the robot fits wherever the leader does
_CORNER_ROOM = 0.45  # m by which a route passes the sides of a box
_APART, _OFF_WALLS, _OFF_ROBOT = 1.0, 0.6, 2.0  # m round a bystander's start
_SIGNS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
NO_CIRCLES = np.empty((0, 3))


class Box(NamedTuple):
    pose: Pose
    half_length: float
    half_width: float

    def corners(self, room: float = 0.0) -> Array:
        x, y = self.half_length + room, self.half_width + room
        return np.array([self.pose.to_parent(east * x, north * y) for east, north in _SIGNS])

    def holds(self, x: float, y: float) -> bool:
        along, aside = self.pose.to_child(x, y)
        return abs(along) < self.half_length and abs(aside) < self.half_width

    def sides(self) -> Array:
        corners = self.corners()
        return np.hstack([corners, np.roll(corners, -1, axis=0)])


class Scene(NamedTuple):
    """The first person is the leader."""

    walls: Array  # x1, y1, x2, y2, also of the sides of boxes
    corners: Array  # x, y of places by which a route may go round a box
    robot: Pose
    starts: Array  # people x 2
    ends: Array  # people x 2 x 2; a bystander walks to and fro between theirs
    speeds: Array  # m/s that each prefers


class _Floor:
    """A walled hall round the origin, to be filled with bystanders."""

    def __init__(
        self, rng: Generator, length: float, width: float, boxes: Sequence[Box] = ()
    ) -> None:
        self._rng = rng
        hall = Box(Pose(), length / 2, width / 2)
        self._walls = np.concatenate([box.sides() for box in (hall, *boxes)])
        corners = np.reshape([box.corners(_CORNER_ROOM) for box in boxes], (-1, 2))
        self._corners = corners[(np.abs(corners) < (length / 2, width / 2)).all(axis=1)]
        self._boxes = boxes
        side, last_side = rng.uniform(-width / 4, width / 4, 2).tolist()
        self._robot = Pose(-_WALK - GAP, side)
        self._starts = [np.array([-_WALK, side])]
        self._ends = [np.array([[_WALK, last_side]] * 2)]

    def place(self, x: float, y: float) -> Array:
        """Return a free place at most this far from the middle along each axis."""
        while True:
            place = self._rng.uniform((-x, -y), (x, y))
            if (
                planar.clearance(place[0], place[1], self._walls, NO_CIRCLES) > _OFF_WALLS
                and math.dist(place, self._robot[:2]) > _OFF_ROBOT
                and all(math.dist(place, start) > _APART for start in self._starts)
                and not any(box.holds(*place) for box in self._boxes)
            ):
                return place

    def add(self, start: Array, ends: Array) -> None:
        self._starts.append(start)
        self._ends.append(ends)

    def add_streams(self, people: int, axis: int, along: float, across: float) -> None:
        """Add people anywhere on their way along an axis, every other one in each direction."""
        order, extent = ([1, 0], (across, along)) if axis else ([0, 1], (along, across))
        for index in range(people):
            lanes = self._rng.uniform(-across, across, 2)
            ends = np.column_stack([np.array([along, -along]) * (-1) ** index, lanes])
            self.add(self.place(*extent), ends[:, order])

    def scene(self) -> Scene:
        speeds = self._rng.uniform(_SLOWEST, PERSON_SPEED, len(self._starts))
        starts, ends = np.array(self._starts), np.array(self._ends)
        return Scene(self._walls, self._corners, self._robot, starts, ends, speeds)


def doorway(rng: Generator) -> Scene:
    """Ten people go to and fro through a door between two rooms."""
    half = (10.0 - _DOOR) / 4
    wall = [Box(Pose(0.0, side * (_DOOR / 2 + half)), 0.1, half) for side in (1, -1)]
    floor = _Floor(rng, 26.0, 10.0, wall)
    floor.add_streams(10, 0, 8.0, 4.0)
    return floor.scene()


def corridor(rng: Generator) -> Scene:
    """Twenty people walk along it, half of them each way."""
    floor = _Floor(rng, 30.0, _CORRIDOR)
    floor.add_streams(20, 0, 14.0, _CORRIDOR / 2 - _OFF_WALLS)
    return floor.scene()


def crossing(rng: Generator) -> Scene:
    """Twenty people cross the leader's way, from both sides."""
    floor = _Floor(rng, 26.0, 14.0)
    floor.add_streams(20, 1, 6.0, 6.0)
    return floor.scene()


def clutter(rng: Generator) -> Scene:
    """Thirty people walk every way among 20 to 30 boxes."""
    boxes: list[Box] = []
    wanted = rng.integers(20, 31)
    while len(boxes) < wanted:
        pose = Pose(*rng.uniform((-8.0, -6.3, 0.0), (8.0, 6.3, math.pi)))
        box = Box(pose, *rng.uniform(0.2, 0.6, 2))
        if all(_room_between(box, other) > _PASSAGE for other in boxes):
            boxes.append(box)
    floor = _Floor(rng, 26.0, 16.0, boxes)
    for _ in range(30):
        start = floor.place(9.0, 7.0)
        while math.dist(start, goal := floor.place(9.0, 7.0)) < 8.0:
            pass
        floor.add(start, np.array([goal, start]))
    return floor.scene()


def _room_between(one: Box, other: Box) -> float:
    """Return the distance between the circles round two boxes."""
    return math.dist(one.pose[:2], other.pose[:2]) - math.hypot(*one[1:]) - math.hypot(*other[1:])


SCENES: dict[str, Callable[[Generator], Scene]] = {
    scene.__name__: scene for scene in (doorway, corridor, crossing, clutter)
}
