"""The robot in a scene: how it moves, what it sees and what it touches."""

from __future__ import annotations

import cmath
import math

import numpy as np

from sitpaa_ros.bench.crowds import rules
from sitpaa_ros.bench.crowds.crowd import Crowd
from sitpaa_ros.bench.crowds.rules import BEAMS, HALF_LENGTH, HALF_WIDTH, PERSON_RADIUS, STEP, View
from sitpaa_ros.bench.crowds.scenes import Scene
from sitpaa_ros.geometry import Array, Pose, clip
from sitpaa_ros.sim import planar
from sitpaa_ros.tracking.people import Bystander
from sitpaa_ros.tracking.scan import Scan

_SET_OFF = 10  # steps for which everyone stands, so that a follower has heard its inputs
_INCREMENT = math.tau / BEAMS
_ANGLES = -math.pi + _INCREMENT * np.arange(BEAMS)
_BEAMS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_HALVES = np.array([HALF_LENGTH, HALF_WIDTH])


class World:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.crowd = scene, Crowd(scene)
        self.robot, self.v, self.w = scene.robot, 0.0, 0.0
        self.steps = 0
        self._last_seen = np.zeros(len(scene.starts), int)
        self.view = self._look()

    @property
    def gap(self) -> float:
        return math.dist(self.robot[:2], self.crowd.places[0])

    @property
    def unseen(self) -> int:
        """Steps since a beam hit the leader."""
        return self.steps - int(self._last_seen[0])

    def step(self, v: float, w: float) -> None:
        """People choose from how the robot moved so far, and not from its new command."""
        if self.steps >= _SET_OFF:
            self.crowd.step(complex(*self.robot[:2]), cmath.rect(self.v, self.robot.yaw))
        self.v += clip(clip(v, rules.MAX_SPEED) - self.v, STEP * rules.MAX_ACCELERATION)
        self.w += clip(clip(w, rules.MAX_TURN_RATE) - self.w, STEP * rules.MAX_TURN_ACCELERATION)
        self.robot = self.robot.driven(self.v, self.w, STEP)
        self.steps += 1
        self.view = self._look()

    def contact(self) -> str | None:
        """Return what the robot's rectangle touches."""
        beyond = np.maximum(np.abs(_seen_from(self.robot, self.crowd.places)) - _HALVES, 0.0)
        touching = np.hypot(*beyond.T) < PERSON_RADIUS
        if touching.any():
            return "leader" if touching[0] else "bystander"
        walls = _seen_from(self.robot, self.scene.walls.reshape(-1, 2, 2))
        middle, half = walls.mean(axis=1), (walls[:, 1] - walls[:, 0]) / 2
        # A wall is clear if one of the robot's axes, or its own normal, separates the two.
        normal = half[:, ::-1] * (1, -1)
        clear = (np.abs(middle) > np.abs(half) + _HALVES).any(axis=1)
        clear |= np.abs((middle * normal).sum(axis=1)) > np.abs(normal) @ _HALVES
        return None if clear.all() else "wall"

    def _look(self) -> View:
        t, places = self.steps * STEP, self.crowd.places
        discs = np.column_stack([places, np.full(len(places), PERSON_RADIUS)])
        ranges = planar.cast(*self.robot, _BEAMS, self.scene.walls, discs)
        ranges[ranges > rules.SCAN_RANGE] = math.inf
        scan = Scan(t, -math.pi, _INCREMENT, 0.0, rules.SCAN_RANGE, ranges)
        hits = scan.points(ranges, self.robot).view(complex)
        seen = (np.abs(hits - places.view(complex).T) < PERSON_RADIUS + 1e-6).any(axis=0)
        self._last_seen[seen] = self.steps
        people = [
            Bystander(index, (x, y), (east, north))
            for index, (x, y, east, north) in enumerate(
                np.hstack([places, self.crowd.velocities]).tolist()
            )
            if index == 0 or seen[index]
        ]
        return View(t, self.robot, self.v, self.w, people[0], people[1:], scan)


def _seen_from(pose: Pose, points: Array) -> Array:
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return (points - pose[:2]) @ np.array([[cos, -sin], [sin, cos]])
