"""Things that stand on the floor, as a scanner, a radio wave and a bumper meet them."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.settings import Settings, setting

FARTHEST = 1000.0  # m from the origin, of anything in a scenario
_USUAL_SIZES = {"chair": (0.42, 0.42), "table": (1.2, 0.75), "box": (0.5, 0.4), "post": (0.2, 0.2)}
_LEG_RADII = {"chair": 0.015, "table": 0.03}  # m
_CORNERS = (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)
_CLUTTER_WIDTHS = 0.05, 0.3  # m, from a lamp's stem to a bin; a leg lies between
_CLUTTER_REACH = 0.8, 3.0  # m from where anyone walks
_LOOKALIKES = 0.3  # the share of clutter that stands in pairs, a stance apart


@dataclass(frozen=True)
class Furniture(Settings):
    kind: str = setting("box", "Chairs and tables are four legs.", choices=tuple(_USUAL_SIZES))
    at: tuple[float, ...] = setting((0.0, 0.0), "x, y of its middle.", limits=(-FARTHEST, FARTHEST))
    yaw: float = setting(0.0, "Its turn to the left.", unit="rad", limits=(-7, 7))
    size: tuple[float, ...] = setting(
        (), "Length and width; a post is as thick as it is long.", unit="m", limits=(0.01, 20)
    )

    def check(self) -> None:
        if len(self.at) != 2:
            raise InputError("at must be [x, y]")
        if len(self.size) not in (0, 2):
            raise InputError("size must be [length, width]")

    @property
    def extent(self) -> tuple[float, ...]:
        return self.size or _USUAL_SIZES[self.kind]

    def sides(self) -> list[tuple[float, ...]]:
        """Return x1, y1, x2, y2 of each flat side."""
        corners = self._corners() if self.kind == "box" else []
        return [(*corners[index - 1], *corner) for index, corner in enumerate(corners)]

    def posts(self) -> list[tuple[float, ...]]:
        """Return x, y and the radius of each round part."""
        if self.kind in _LEG_RADII:
            return [(*corner, _LEG_RADII[self.kind]) for corner in self._corners()]
        return [(*self.at, self.extent[0] / 2)] if self.kind == "post" else []

    def _corners(self) -> list[tuple[float, float]]:
        pose, (length, width) = Pose(self.at[0], self.at[1], self.yaw), self.extent
        return [pose.to_parent(x * length, y * width) for x, y in _CORNERS]


def clutter(count: int, ways: Array, rng: np.random.Generator) -> list[Furniture]:
    """Scatter about `count` small things beside the `ways`, which are points to keep free."""
    things = []
    for _ in range(count):
        x, y = place_beside(ways, _CLUTTER_REACH, rng)
        places, width = [(x, y)], rng.uniform(*_CLUTTER_WIDTHS)
        if rng.random() < _LOOKALIKES:
            pair = Pose(x, y, rng.uniform(0, math.pi))
            places, width = [pair.to_parent(side, 0) for side in (-0.12, 0.12)], 0.11
        things += [Furniture("post", place, size=(width, width)) for place in places]
    return things


def place_beside(
    ways: Array, reach: tuple[float, float], rng: np.random.Generator
) -> tuple[float, float]:
    """Draw a place whose distance from the nearest of the `ways` lies within `reach`."""
    while True:
        x, y = ways[rng.integers(len(ways))] + rng.uniform(-reach[1], reach[1], 2)
        if reach[0] <= np.hypot(ways[:, 0] - x, ways[:, 1] - y).min() <= reach[1]:
            return float(x), float(y)
