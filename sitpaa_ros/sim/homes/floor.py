"""Where a person would walk in a home: the short way, with room to either side."""

from __future__ import annotations

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim.homes.home import Home
from sitpaa_ros.sim.planar import clearance
from sitpaa_ros.sim.room import Room

_CELL = 0.08  # m
_TIGHTEST, _AT_EASE = 0.33, 0.6  # m from the pelvis to anything
_UNEASE = 12.0  # the extra effort of a step, for each metre of room that is lacking
_STRIDE = 4  # cells between two waypoints


class Floor:
    def __init__(self, home: Home) -> None:
        room, ends = Room.of(home.walls, home.furniture), home.walls.reshape(-1, 2)
        axes = (
            np.arange(low, high, _CELL) for low, high in zip(ends.min(0), ends.max(0), strict=True)
        )
        cells = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        places = cells.reshape(-1, 2)
        spare = _clearances(places, room.segments, room.circles)
        for table in (one for one in home.furniture if one.kind in ("table", "chair")):
            pose, (length, width) = Pose(table.at[0], table.at[1], table.yaw), table.extent
            along, across = np.abs(pose.to_child(places[:, 0], places[:, 1]))  # type: ignore[arg-type]
            spare[(along < length / 2 + 0.15) & (across < width / 2 + 0.15)] = 0.0
        spare = spare.reshape(cells.shape[:2])
        parts = ndimage.label(spare > _TIGHTEST)[0]
        # What reaches the edge of the plan is out of doors.
        parts[np.isin(parts, [*parts[[0, -1]].ravel(), *parts[:, [0, -1]].ravel()])] = 0
        walkable = (parts == np.bincount(parts.ravel(), parts.ravel() > 0).argmax()) & (parts > 0)
        self.places: Array = cells[walkable]
        self._graph = _steps(walkable, 1 + _UNEASE * np.maximum(_AT_EASE - spare, 0))

    def inside(self, area: Array) -> Array:
        """Return the numbers of the places within two opposite corners."""
        low, high = np.sort(area.reshape(2, 2), axis=0)
        return np.flatnonzero(((low < self.places) & (self.places < high)).all(axis=1))

    def way(self, start: int, end: int) -> Array:
        """Return waypoints from one place to another, with both."""
        _, onward = dijkstra(self._graph, directed=False, indices=end, return_predecessors=True)
        path = [start]
        while path[-1] != end:
            path.append(onward[path[-1]])
        return self.places[[*path[:-1:_STRIDE], end]]


def _steps(walkable: Array, effort: Array) -> sparse.csr_matrix:
    numbers = np.pad(np.where(walkable, walkable.cumsum().reshape(walkable.shape), 0), 1) - 1
    x, y = np.nonzero(walkable)
    efforts, starts, ends, costs = effort[walkable], [], [], []
    for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
        end = numbers[x + 1 + dx, y + 1 + dy]
        start = np.flatnonzero(end >= 0)
        starts.append(start)
        ends.append(end[start])
        costs.append(np.hypot(dx, dy) * (efforts[start] + efforts[end[start]]))
    pairs = np.concatenate(starts), np.concatenate(ends)
    return sparse.csr_matrix((np.concatenate(costs), pairs), (len(x), len(x)))


@compiled
def _clearances(places: Array, segments: Array, circles: Array) -> Array:
    return np.array([clearance(x, y, segments, circles) for x, y in places])
