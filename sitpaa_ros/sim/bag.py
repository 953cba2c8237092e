"""A closed-loop run as the bag that a robot would have recorded."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.messages.following import ranges_fields, scan_fields
from sitpaa_ros.messages.radar import cloud_fields
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.tracking.scan import Scan


class BagTap:
    def __init__(self, bag: BagWriter) -> None:
        self._bag, self._now = bag, -math.inf

    def odometry(self, t: float, pose: Pose, v: float, w: float) -> None:
        self._now = t
        place = {"position": {"x": pose.x, "y": pose.y}}
        turn = {"orientation": {"z": math.sin(pose.yaw / 2), "w": math.cos(pose.yaw / 2)}}
        twist = {"twist": {"linear": {"x": v}, "angular": {"z": w}}}
        self._bag.write_fields("odom", t, "odom", pose={"pose": place | turn}, twist=twist)

    def ranges(self, ranges: Ranges) -> None:
        late = max(self._now - ranges.t, 0.0)
        self._bag.write_fields("legs/distances", ranges.t, "uwb", late, **ranges_fields(ranges))

    def scan(self, scan: Scan) -> None:
        self._bag.write_fields("scan", scan.t, "base_link", **scan_fields(scan))

    def points(self, t: float, points: Array) -> None:
        self._bag.write_fields("radar/points", t, "radar", **cloud_fields(points))
