"""Where a radar sits."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.radar.settings import RadarBridgeSettings

HALF_VIEW = math.radians(60)  # of an IWR6843AOP, in azimuth and in elevation


@dataclass(frozen=True)
class Mount:
    height: float  # m
    tilt: float  # rad, downwards
    place: Pose = ORIGIN  # in the base frame

    @classmethod
    def of(cls, settings: RadarBridgeSettings) -> Mount:
        place = Pose(settings.mount_x, settings.mount_y, settings.mount_yaw)
        return cls(settings.height, settings.tilt, place)

    @cached_property
    def rotation(self) -> Array:
        """Its columns are the radar's axes in the base frame."""
        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        return yaw_rotation(self.place.yaw) @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])

    @cached_property
    def origin(self) -> Array:
        return np.array([self.place.x, self.place.y, self.height], dtype=float)

    def to_base(self, positions: Array) -> Array:
        return positions @ self.rotation.T + self.origin


def yaw_rotation(yaw: float) -> Array:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
