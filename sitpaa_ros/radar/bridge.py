"""What `radar_bridge` does with a frame: it finds the robot's pose, and then the spots."""

from __future__ import annotations

from sitpaa_ros.geometry import ODOMETRY_AGE, ORIGIN, Odometry, PoseHistory
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.spot import Scene
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.radar.veto import GhostVeto


class Bridge:
    def __init__(self, settings: RadarBridgeSettings, *, has_odometry: bool = True) -> None:
        self.fixed_frame, self._moves = settings.fixed_frame, settings.on_robot and has_odometry
        self._tracker = SpotTracker(settings)
        self.reset()

    def reset(self) -> None:
        self._tracker.reset()
        self._odometry, self.veto = PoseHistory(), GhostVeto()

    def add_odometry(self, odometry: Odometry) -> None:
        if odometry.frame == self.fixed_frame:
            self._odometry.add(odometry.t, odometry.pose)

    def step(self, t: float, frame: Frame) -> Scene:
        pose = self._odometry.at(t, ODOMETRY_AGE) if self._moves else ORIGIN
        return self.veto.filtered(self._tracker.step(t, frame, pose))
