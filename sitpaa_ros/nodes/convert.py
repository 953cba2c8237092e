"""Making standard ROS messages of the core's values. `sitpaa_ros.messages` reads them."""

import math
import pkgutil
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry
from std_msgs.msg import Header

from sitpaa_ros.geometry import Pose
from sitpaa_ros.messages import stamp_fields


def message_class(kind: str) -> Any:
    """Return the class of a type such as `std_msgs/msg/Bool`."""
    return pkgutil.resolve_name(kind.replace("/msg/", ".msg:"))


def stamp(t: float) -> Time:
    return Time(**stamp_fields(t))


def header(t: float, frame: str) -> Header:
    return Header(stamp=stamp(t), frame_id=frame)


def pose_message(pose: Pose) -> geometry.Pose:
    return geometry.Pose(
        position=geometry.Point(x=float(pose.x), y=float(pose.y)),
        orientation=geometry.Quaternion(z=math.sin(pose.yaw / 2), w=math.cos(pose.yaw / 2)),
    )
