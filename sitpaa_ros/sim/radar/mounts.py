"""The two mounts that config/ ships, for simulation, training and benchmarks."""

import math

from sitpaa_ros.radar.settings import RadarBridgeSettings

WALL = RadarBridgeSettings(
    height=2.5, tilt=round(math.radians(45), 3), frame_period=0.1, volume=(0, 6, -3, 3, -0.5, 2.4)
)
ROBOT = RadarBridgeSettings(
    height=0.7, tilt=-0.1, mount_x=0.1, on_robot=True, volume=(0, 6, -4, 4, -0.5, 2.4)
)
MOUNTS = {"wall": WALL, "robot": ROBOT}
