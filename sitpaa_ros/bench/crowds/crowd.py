"""The people of a scene, who walk their routes and dodge. The first is the leader."""

import numpy as np

from sitpaa_ros.bench.crowds.orca import avoiding
from sitpaa_ros.bench.crowds.roadmap import Roadmap
from sitpaa_ros.bench.crowds.rules import PERSON_RADIUS, ROBOT_RADIUS, STEP
from sitpaa_ros.bench.crowds.scenes import Scene
from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

_THERE = 0.5  # m from the end of a route


class Crowd:
    def __init__(self, scene: Scene) -> None:
        self.places, self.velocities = scene.starts.copy(), np.zeros_like(scene.starts)
        self.leader_arrived = False
        self._scene, self._roadmap = scene, Roadmap(scene)
        self._ends = np.zeros(len(self.places), int)
        self._radii = np.append(np.full(len(self.places), PERSON_RADIUS), ROBOT_RADIUS)

    def step(self, robot: complex, robot_velocity: complex) -> None:
        scene = self._scene
        preferred = scene.speeds * _complex(self._roadmap.directions(self.places, self._ends))
        places = np.append(_complex(self.places), robot)
        velocities = np.append(_complex(self.velocities), robot_velocity)
        chosen = _dodge(preferred, places, velocities, self._radii, scene.walls)
        self.velocities = chosen.view(float).reshape(-1, 2)
        self.places = self.places + STEP * self.velocities
        goals = scene.ends[np.arange(len(self._ends)), self._ends]
        there = np.linalg.norm(goals - self.places, axis=1) < _THERE
        self._ends ^= there
        self.leader_arrived |= bool(there[0])


def _complex(rows: Array) -> Array:
    return rows.view(complex).ravel()


@compiled
def _dodge(preferred: Array, places: Array, velocities: Array, radii: Array, walls: Array) -> Array:
    chosen = np.empty_like(preferred)
    for person in range(len(chosen)):
        # The robot is the last disc, and the leader takes no notice of it.
        heeded = len(places) - (person == 0)
        chosen[person] = avoiding(
            person, preferred[person], places[:heeded], velocities, radii, walls
        )
    return chosen
