"""Furnished flats and care-home corridors, drawn from a seed."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Pose, wrap
from sitpaa_ros.sim.furniture import Furniture
from sitpaa_ros.sim.homes.home import Home

Span = tuple[float, float]


class Style(NamedTuple):
    """Each is a range in metres."""

    hall_length: Span
    hall_width: Span
    door: Span
    room_width: Span
    room_depth: Span
    in_the_hall: Span  # how far a shoe rack or a trolley stands out from the wall


STYLES = {
    "flat": Style((6, 9), (1.0, 1.5), (0.75, 0.9), (1.8, 4.5), (2.6, 4.5), (0.2, 0.35)),
    "care_home": Style((10, 16), (1.5, 2.2), (0.85, 1.1), (3.0, 4.2), (3.5, 5.0), (0.4, 0.65)),
}
_BENDS = 0.5  # the share of halls that turn a corner
_FRAME = 0.06  # m by which a door's frame stands out of the wall
_GALLEY = 2.4  # m; a narrower room is a kitchen, with a counter all along one side
_LEAST_PASSAGE = 0.8  # m beside whatever stands in the hall


def draw_home(style: Style, rng: np.random.Generator) -> Home:
    return _Builder(style, rng).build()


class _Builder:
    """The hall runs along x. Each row of rooms is built in a frame of its own, beyond y = 0."""

    def __init__(self, style: Style, rng: np.random.Generator) -> None:
        self._style, self._rng = style, rng
        self._width, self._depth = rng.uniform(*style.hall_width), rng.uniform(*style.room_depth)
        self._walls: list[tuple[float, ...]] = []
        self._areas: list[tuple[float, ...]] = []
        self._furniture: list[Furniture] = []

    def build(self) -> Home:
        rng, width, depth, hall = self._rng, self._width, self._depth, Pose()
        length = rng.uniform(*self._style.hall_length)
        self._wall(hall, 0, 0, 0, width)
        self._row(Pose(length, 0, math.pi), length)
        if rng.random() < _BENDS:
            far = width + depth + rng.uniform(0.1, 2.5)
            self._row(Pose(0, width), length - width)
            self._row(Pose(length, far, -math.pi / 2), far)
            self._wall(hall, length - width, width + depth, length - width, far)
            self._wall(hall, length - width, far, length, far)
        else:
            self._row(Pose(0, width), length)
            self._wall(hall, length, 0, length, width)
        return Home(np.array(self._walls), self._furniture, np.array(self._areas))

    def _row(self, row: Pose, length: float) -> None:
        start = 0.0
        self._wall(row, 0, 0, 0, self._depth)
        while start < length:
            width = self._rng.uniform(*self._style.room_width)
            if length - start - width < self._style.room_width[0]:
                width = length - start
            self._room(row.compose(Pose(start)), width)
            start += width + 1e-9

    def _room(self, room: Pose, width: float) -> None:
        rng, depth, door = self._rng, self._depth, self._rng.uniform(*self._style.door)
        galley = width < _GALLEY
        left = rng.uniform(0.65 if galley else 0.12, width - door - 0.12)
        right = left + door
        self._wall(room, 0, 0, left, 0)
        self._wall(room, right, 0, width, 0)
        self._wall(room, width, 0, width, depth)
        self._wall(room, 0, depth, width, depth)
        # The door stands open into the room, hinged on the side of the nearer wall.
        hinge, latch = (left, right) if left < width - right else (right, left)
        self._wall(room, hinge, -_FRAME, hinge, door)
        self._wall(room, latch, -_FRAME, latch, _FRAME)
        self._areas.append((*room.to_parent(0.4, 0.8), *room.to_parent(width - 0.4, depth - 0.4)))

        if galley:
            self._place(room, "box", 0.3, depth / 2, (0.58, depth - 0.04))
        else:
            self._furnish(room, width)
        stands_out = rng.uniform(*self._style.in_the_hall)
        if left > 1.5 and rng.random() < 0.4 and self._width - stands_out > _LEAST_PASSAGE:
            self._place(room, "box", 0.6, -stands_out / 2, (0.8, stands_out - 0.02))

    def _furnish(self, room: Pose, width: float) -> None:
        """A bed or a sofa at the back, a cupboard at one side, a table, and loose things."""
        rng, depth = self._rng, self._depth
        length, deep = rng.uniform(1.4, 2.0), rng.uniform(0.5, 1.1)
        along = rng.uniform(length / 2, width - length / 2)
        self._place(room, "box", along, depth - deep / 2, (length, deep - 0.02))
        side = float(rng.choice([0.25, width - 0.25]))
        self._place(room, "box", side, rng.uniform(1.4, depth - 0.6), (0.46, rng.uniform(0.5, 1.2)))
        if width * depth > 10 and rng.random() < 0.6:
            x, y = rng.uniform(1.0, width - 1.0), rng.uniform(1.7, depth - 0.6)
            self._place(room, "table", x, y)
            for seat in (-0.85, 0.85)[: rng.integers(3)]:
                self._place(room, "chair", x + seat, y, yaw=rng.normal(0, 0.3))
        for kind in rng.choice(["chair", "post"], rng.integers(3)).tolist():
            x, y = rng.uniform(0.35, width - 0.35), rng.uniform(1.2, depth - 0.35)
            self._place(room, kind, x, y, yaw=rng.uniform(0, math.pi))

    def _wall(self, frame: Pose, x1: float, y1: float, x2: float, y2: float) -> None:
        self._walls.append((*frame.to_parent(x1, y1), *frame.to_parent(x2, y2)))

    def _place(
        self,
        room: Pose,
        kind: str,
        x: float,
        y: float,
        size: tuple[float, ...] = (),
        yaw: float = 0.0,
    ) -> None:
        self._furniture.append(Furniture(kind, room.to_parent(x, y), wrap(room.yaw + yaw), size))
