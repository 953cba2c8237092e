"""Reading ROS messages into the core's values. Live nodes and bags share this, so it needs no ROS."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.ranges import LINKS, Ranges

Message = Any  # rclpy's or rosbags': they have the same fields


def seconds(stamp: Message) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def planar_pose(pose: Message) -> Pose:
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return Pose(pose.position.x, pose.position.y, yaw)


def odometry_of(message: Message) -> tuple[float, Pose, str]:
    return seconds(message.header.stamp), planar_pose(message.pose.pose), message.header.frame_id


def ranges_of(message: Message) -> Ranges:
    measured = zip(LINKS, message.missing, strict=True)
    metres = [math.nan if missing else getattr(message, link) for link, missing in measured]
    return Ranges.of(seconds(message.header.stamp), metres, message.baseline)


def person_of(message: Message) -> Person:
    xx, xy, yy = message.covariance.tolist()
    return Person(
        seconds(message.header.stamp),
        message.state,
        tuple(message.probabilities.tolist()),
        (message.position.x, message.position.y),
        (message.velocity.x, message.velocity.y),
        (xx, xy, yy),
        age=message.age,
        shadow=message.shadow,
        reason=message.reason,
    )


def scan_of(message: Message) -> Scan:
    limits = message.angle_min, message.angle_increment, message.range_min, message.range_max
    return Scan(seconds(message.header.stamp), *limits, np.asarray(message.ranges))


def sighting_of(message: Message) -> Sighting:
    fields = {name: getattr(message, name) for name in Sighting._fields}
    return Sighting(**fields | {"position": (message.position.x, message.position.y)})
