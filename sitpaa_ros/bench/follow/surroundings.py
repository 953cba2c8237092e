"""Walls and furniture, drawn round where people go so that their ways stay open."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.furniture import Furniture, clutter, place_beside
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.scenario import Scenario, ways_of

_BRICK = 0.1  # m between the points at which a wall is tried
_STRETCH = 2.5  # m of the way for each pair of walls
_SHORTEST_WALL = 0.5  # m


def furnished(scenario: Scenario, leeway: float, rng: np.random.Generator) -> Scenario:
    """Add a scanner and a room, with nothing within `leeway` metres of anyone's path."""
    ways = ways_of([scenario.person, *scenario.bystanders])
    path = np.vstack([[0.0, 0.0], scenario.person.joint("pelvis")[:, :2]])
    pieces = [_piece(ways, leeway, rng) for _ in range(rng.integers(7))]
    return replace(
        scenario,
        scan=True,
        scanner=str(rng.choice(list(SCANNERS))),
        walls=_walls(path, ways, leeway, rng),
        furniture=pieces + clutter(int(rng.integers(8)), ways, rng),
    )


def _piece(ways: Array, leeway: float, rng: np.random.Generator) -> Furniture:
    piece = Furniture(
        str(rng.choice(["chair", "chair", "table", "box"])), yaw=rng.uniform(0, np.pi)
    )
    nearest = leeway + math.hypot(*piece.extent) / 2
    return replace(piece, at=place_beside(ways, (nearest, nearest + 0.6), rng))


def _walls(path: Array, ways: Array, leeway: float, rng: np.random.Generator) -> Array:
    """Line the path with walls. Where a way crosses one, it gets a doorway or a corner."""
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    marks = path[np.searchsorted(along, np.linspace(0, along[-1], 2 + int(along[-1] / _STRETCH)))]
    tree, walls, share = cKDTree(ways), [], rng.uniform(0.2, 1.0)
    for start, end in pairwise(marks):
        length = math.dist(start, end)
        ahead = (end - start) / max(length, 1e-9)
        for side in (-1, 1):
            if rng.random() > share:
                continue
            aside = side * (leeway + rng.uniform(0.05, 0.8)) * np.array([-ahead[1], ahead[0]])
            bricks = start + aside + np.arange(-1.0, length + 1.0, _BRICK)[:, None] * ahead
            for (run,) in ndimage.find_objects(ndimage.label(tree.query(bricks)[0] > leeway)[0]):
                if math.dist(bricks[run][0], bricks[run][-1]) >= _SHORTEST_WALL:
                    walls.append([*bricks[run][0], *bricks[run][-1]])
    return np.reshape(walls, (-1, 4))
