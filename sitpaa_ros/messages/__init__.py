"""Between ROS messages' fields and the core's values. Nodes and bags share it: no ROS here."""

import math
from typing import Any

from sitpaa_ros.geometry import Pose

Message = Any  # rclpy's or rosbags': they have the same fields


def seconds(stamp: Message) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def stamp_fields(t: float) -> dict[str, int]:
    sec, nanosec = divmod(round(t * 1e9), 1_000_000_000)
    return {"sec": sec, "nanosec": nanosec}


def planar_pose(pose: Message) -> Pose:
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return Pose(pose.position.x, pose.position.y, yaw)
