"""The messages that `leg_state` and `follower` take."""

from __future__ import annotations

import math
from array import array
from typing import Any

import numpy as np

from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.ranges import LINKS, Ranges
from sitpaa_ros.messages import Message, planar_pose, seconds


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
    return Sighting(**fields)._replace(position=(message.position.x, message.position.y))


def is_driving(odometry: Message) -> bool:
    twist = odometry.twist.twist
    return bool(math.hypot(twist.linear.x, twist.linear.y) > 0.01 or abs(twist.angular.z) > 0.02)


def ranges_fields(ranges: Ranges) -> dict[str, Any]:
    """Return the fields of a `LegDistances`, but for its header."""
    left, right = ranges.leg_distances()
    missing = [math.isnan(metres) for metres in ranges.metres]
    links = dict(zip(LINKS, ranges.metres, strict=True))
    return {**links, "missing": missing, "baseline": ranges.baseline, "left": left, "right": right}


def scan_fields(scan: Scan) -> dict[str, Any]:
    """Return the fields of a `LaserScan`, but for its header."""
    fields = scan._asdict() | {"ranges": array("f", scan.ranges)}
    del fields["t"]
    return fields | {"angle_max": scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1)}
