"""The messages that `leg_state` and `follower` take."""

from __future__ import annotations

import math
from array import array
from typing import Any

import numpy as np

from sitpaa_ros.geometry import Odometry
from sitpaa_ros.legs.person import Person, Point
from sitpaa_ros.legs.ranges import LINKS, Ranges
from sitpaa_ros.messages import Message, planar_pose, seconds
from sitpaa_ros.tracking.people import Bystander, Circle, Fault, Finding, People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting


def odometry_of(message: Message) -> Odometry:
    header, twist = message.header, message.twist.twist
    speeds = math.hypot(twist.linear.x, twist.linear.y), twist.angular.z
    return Odometry.of(
        seconds(header.stamp), planar_pose(message.pose.pose), header.frame_id, *speeds
    )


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
        *_motion(message),
        (xx, xy, yy),
        age=message.age,
        shadow=message.shadow,
        reason=message.reason,
    )


def people_of(message: Message) -> People:
    return People(
        person_of(message.wearer),
        message.wearer.header.frame_id,
        message.unwitnessed,
        message.on_foot,
        message.other_side,
        [Bystander(one.id, *_motion(one), one.unseen, one.has_moved) for one in message.bystanders],
        Finding(Fault(message.fault), message.detail) if message.fault else None,
        tuple(map(Circle, *(message.circles[part::3] for part in range(3)))),
    )


def _motion(message: Message) -> tuple[Point, Point]:
    return (message.position.x, message.position.y), (message.velocity.x, message.velocity.y)


def scan_of(message: Message) -> Scan:
    limits = message.angle_min, message.angle_increment, message.range_min, message.range_max
    return Scan(seconds(message.header.stamp), *limits, np.asarray(message.ranges))


def sighting_of(message: Message) -> Sighting:
    place = {"position": (message.position.x, message.position.y), "height": message.position.z}
    others = {name: getattr(message, name) for name in Sighting._fields if name not in place}
    return Sighting(**place, **others)


class RadarFrames:
    """Gathers the messages of `radar/posture`, of which a frame has one for each person."""

    def __init__(self) -> None:
        self._spots: list[Sighting] = []

    def add(self, message: Message) -> RadarReport | None:
        # If the last message of a frame was lost, the next frame takes its place.
        spots = [*(spot for spot in self._spots if spot.id != message.id), sighting_of(message)]
        self._spots = spots if message.more else []
        if message.more:
            return None
        header = message.header
        return RadarReport(seconds(header.stamp), spots, header.frame_id, message.reason)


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
