"""The shortest way round the boxes. ORCA alone would leave people stuck behind them."""

import math

import numpy as np
from scipy.sparse.csgraph import dijkstra

from sitpaa_ros.bench.crowds.rules import PERSON_RADIUS
from sitpaa_ros.bench.crowds.scenes import Scene
from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.planar import crossing

_AT_NODE = 0.15  # m


class Roadmap:
    def __init__(self, scene: Scene) -> None:
        self._walls = scene.walls
        self._nodes = np.concatenate([scene.ends.reshape(-1, 2), scene.corners])
        ends = np.arange(2 * len(scene.ends))
        self._to_go = dijkstra(_links(self._nodes, scene.walls), directed=False, indices=ends)

    def directions(self, places: Array, ends: Array) -> Array:
        """Return a unit vector for each person. `ends` says for which of their two they head."""
        goals = 2 * np.arange(len(ends)) + ends
        return _directions(places, self._to_go[goals], self._nodes, self._walls)


@compiled
def _is_open(start: Array, end: Array, walls: Array) -> bool:
    """Tell whether a person can walk straight there, without brushing the end of a wall."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    for wall in walls:
        if crossing(start[0], start[1], dx, dy, wall) < 1.0:
            return False
        # Walls form loops, so every end of one is the start of another.
        east, north = wall[0] - start[0], wall[1] - start[1]
        share = min(max((east * dx + north * dy) / (dx**2 + dy**2 + 1e-12), 0.0), 1.0)
        if (east - share * dx) ** 2 + (north - share * dy) ** 2 < PERSON_RADIUS**2:
            return False
    return True


@compiled
def _links(nodes: Array, walls: Array) -> Array:
    lengths = np.zeros((len(nodes), len(nodes)))
    for one in range(len(nodes)):
        for other in range(one):
            if _is_open(nodes[one], nodes[other], walls):
                dx, dy = nodes[one, 0] - nodes[other, 0], nodes[one, 1] - nodes[other, 1]
                lengths[one, other] = math.hypot(dx, dy)
    return lengths


@compiled
def _directions(places: Array, to_go: Array, nodes: Array, walls: Array) -> Array:
    directions = np.zeros(places.shape)
    for person, place in enumerate(places):
        shortest = math.inf
        for node in range(len(nodes)):
            dx, dy = nodes[node, 0] - place[0], nodes[node, 1] - place[1]
            apart = math.sqrt(dx**2 + dy**2)
            way = apart + to_go[person, node]
            if apart > _AT_NODE and way < shortest and _is_open(place, nodes[node], walls):
                shortest = way
                directions[person, 0], directions[person, 1] = dx / apart, dy / apart
    return directions
