"""The whole radar chain in one object, for whatever runs it without the two nodes."""

from dataclasses import dataclass

from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.monitor import Person, PostureMonitor
from sitpaa_ros.radar.tracker import SpotTracker


@dataclass(frozen=True)
class RadarChain:
    """`models.radar.load_chain` makes one from settings."""

    tracker: SpotTracker  # what `radar_bridge` runs
    monitor: PostureMonitor  # what `radar_posture` runs

    def step(self, t: float, frame: Frame, pose: Pose | None = ORIGIN) -> list[Person]:
        """Take a frame and the robot's odometry at that time; return everyone in view."""
        return self.monitor.step(self.tracker.step(t, frame, pose))
