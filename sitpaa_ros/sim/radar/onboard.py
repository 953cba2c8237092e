"""The radar on the robot of a scenario: walls hide people from it, and it may freeze."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.sim.room import Room


class OnboardRadar(RadarSensor):
    def __init__(
        self, mount: Mount, rng: np.random.Generator, room: Room, is_frozen: Callable[[], bool]
    ) -> None:
        super().__init__(mount, rng)
        self._room, self._is_frozen = room, is_frozen
        self._points: Array | None = None

    def frame(self, t: float, people: Sequence[Array], pose: Pose = ORIGIN) -> Frame:
        frame = super().frame(t, people, pose)
        if self._points is None or not self._is_frozen():
            self._points = frame.points
        return frame._replace(points=self._points.copy())

    def _lit(self, origin: Array, chest: Array, people: Sequence[Array]) -> float:
        behind_a_wall = self._room.hides(origin[0], origin[1], chest[0], chest[1])
        return 0.0 if behind_a_wall else super()._lit(origin, chest, people)
