"""`leg_state`: ranges, odometry, and optionally scans and radar -> the wearer and bystanders."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs import msg as geometry
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from sitpaa_ros import msg
from sitpaa_ros.follow.supervisor import Event
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.messages import planar_pose
from sitpaa_ros.messages.following import RadarFrames, odometry_of, ranges_of, scan_of
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import pose_message
from sitpaa_ros.nodes.follow_markers import leg_markers
from sitpaa_ros.nodes.people_messages import people_message
from sitpaa_ros.nodes.qos import DEEP, LATCHED
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.tracker import Tracker
from sitpaa_ros.tracking.warm_up import warm_up

_SILENCE = 1.0  # s


class LegStateNode(SitpaaNode[LegSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("leg_state", LegSettings(), **options)
        self._tracker = Tracker(self.settings, leg_classifier(self.settings))
        warm_up(self._tracker)
        self.on_time_jump()
        self._radar, self._takes_scans = RadarFrames(), False
        self._everyone = self.create_publisher(msg.People, "people", 10)
        self._states = self.create_publisher(msg.LegState, "legs/state", 10)
        self._poses = self.create_publisher(geometry.PoseStamped, "legs/pose", 1)
        self._markers = self.create_publisher(MarkerArray, "legs/markers", 1)
        # The executor serves these in order, so that a round finds what was sent before it.
        if not self.settings.fixed_sensor:
            self.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data)
            self.create_subscription(geometry.Pose, "follower/scanner", self._on_scanner, LATCHED)
            self.create_subscription(msg.PostureState, "radar/posture", self._on_radar, DEEP)
        self.create_subscription(
            msg.LegDistances, "legs/distances", self._on_distances, qos_profile_sensor_data
        )

    def on_time_jump(self) -> None:
        self._tracker.reset()
        self._people, self._heard = People(Person(-math.inf)), -math.inf

    def health(self) -> Mapping[str, Health]:
        fault, wearer = None, self._people.wearer
        if self.now() - self._heard > _SILENCE:
            fault = "nothing comes on legs/distances; see uwb_ranging"
        elif self._people.finding:
            fault = Event.of(self._people.finding).explanation
        elif not math.isfinite(wearer.position[0]):
            fault = wearer.reason
        biases = ", ".join(f"{bias:.2f}" for bias in self._tracker.biases())
        return {"legs": Health(fault, {"shadow": f"{wearer.shadow:.2f}", "biases": biases})}

    def _on_odometry(self, message: Odometry) -> None:
        self._tracker.add_odometry(odometry_of(message))

    def _on_scanner(self, mount: geometry.Pose) -> None:
        """A scan is of no use without its mount, which is among the follower's settings."""
        self._tracker.scanner = planar_pose(mount)
        if not self._takes_scans:
            self._takes_scans = True
            self.create_subscription(LaserScan, "scan", self._on_scan, qos_profile_sensor_data)

    def _on_scan(self, message: LaserScan) -> None:
        self._tracker.add_scan(scan_of(message))

    def _on_radar(self, message: msg.PostureState) -> None:
        if report := self._radar.add(message):
            self._tracker.add_radar(report)

    def _on_distances(self, message: msg.LegDistances) -> None:
        ranges = ranges_of(message)
        people = self._people = self._tracker.add_ranges(ranges, message.header.frame_id)
        stamp = Header(stamp=message.header.stamp, frame_id=people.frame)
        self._everyone.publish(everyone := people_message(stamp, people))
        self._states.publish(everyone.wearer)
        self._heard = self.now()

        (x, y), robot = people.wearer.position, self._tracker.robot_at(ranges.t)
        if robot is None or not math.isfinite(x):
            return
        if self._poses.get_subscription_count():
            facing_away = Pose(x, y, math.atan2(y - robot.y, x - robot.x))
            self._poses.publish(geometry.PoseStamped(header=stamp, pose=pose_message(facing_away)))
        if self._markers.get_subscription_count():
            self._markers.publish(leg_markers(stamp, people))
