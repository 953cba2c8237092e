"""The simulated robot's size, and where its sensors sit, as the user's settings describe it."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from sitpaa_ros.config import Config
from sitpaa_ros.follow.footprint import Footprint
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.sim.radar.mounts import ROBOT

# The emulated board has its own ports and firmware, and always rides on the robot.
_OF_THE_EMULATOR = ("data_port", "command_port", "firmware", "profile", "on_robot")


@dataclass(frozen=True)
class Robot:
    radius: float  # m, as far as it reaches
    body: Footprint = field(compare=False)
    baseline: float  # m
    antennas_midpoint: tuple[float, float, float]  # m, in the base frame
    scanner: Pose  # in the base frame
    radar: RadarBridgeSettings

    @classmethod
    def of(cls, config: Config) -> Robot:
        legs, follower, radar = config.leg_state, config.follower, config.radar_bridge
        emulated = radar.updated({name: getattr(ROBOT, name) for name in _OF_THE_EMULATOR})
        return cls(
            follower.reach,
            Footprint(*follower.outline),
            config.uwb_ranging.baseline,
            (legs.uwb_x, legs.uwb_y, legs.uwb_z),
            follower.scanner,
            emulated if radar.height else ROBOT,
        )

    def antennas(self, base: Pose) -> Array:
        """Return where antennas a and b are in the world."""
        x, y, z = self.antennas_midpoint
        return np.array([(*base.to_parent(x, y + side * self.baseline), z) for side in (0.5, -0.5)])
