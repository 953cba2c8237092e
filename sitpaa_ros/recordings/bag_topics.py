"""The topics that a bag holds, and their types without ROS."""

from __future__ import annotations

import math
import struct
from contextlib import suppress
from functools import cache
from pathlib import Path

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from sitpaa_ros.messages import Message

INPUTS = {
    "odom": "nav_msgs/msg/Odometry",
    "legs/distances": "sitpaa_ros/msg/LegDistances",
    "scan": "sensor_msgs/msg/LaserScan",
    "radar/points": "sensor_msgs/msg/PointCloud2",
    "radar/spots": "sitpaa_ros/msg/PointCloudSpotArray",
    "acoustic/sound": "sitpaa_ros/msg/Sound",
    "emergency_stop": "std_msgs/msg/Bool",
    "follower/emergency_stop": "std_msgs/msg/Bool",  # any of `stop_topics`, or one from before
    "fall_acknowledged": "std_msgs/msg/Empty",
}
TOPICS = INPUTS | {
    "joy": "sensor_msgs/msg/Joy",
    "legs/state": "sitpaa_ros/msg/LegState",
    "people": "sitpaa_ros/msg/People",
    "radar/posture": "sitpaa_ros/msg/PostureState",
    "acoustic/posture": "sitpaa_ros/msg/PostureState",
    "follower/status": "sitpaa_ros/msg/FollowerStatus",
    "fall_alarm": "std_msgs/msg/Bool",
}
VERSION_KEY, FORMAT_VERSION = "sitpaa_format", 1
# A message only ever grows at its end. These are the bytes that one from 0.1.0 lacks.
_ADDED = {"follower/status": struct.pack("<d", math.nan)}


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(Path(__file__).parents[1].glob("definitions/*.msg")):
        store.register(get_types_from_msg(path.read_text(), f"sitpaa_ros/msg/{path.stem}"))
    return store


def decoded(topic: str, data: bytes) -> Message | None:
    """Return None for a message that is damaged."""
    for added in b"", _ADDED.get(topic, b""):
        with suppress(Exception):  # rosbags asserts, or lets struct's and NumPy's errors through
            return typestore().deserialize_cdr(data + added, TOPICS[topic])
    return None
