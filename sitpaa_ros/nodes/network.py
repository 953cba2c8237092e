"""Keeping DDS on this computer, for whatever enables a follower without a person."""

import os
from importlib.util import find_spec

from sitpaa_ros.errors import InputError


def loopback_only() -> tuple[str, str]:
    """Return the environment variable and the value that do it."""
    if os.environ.get("ROS_DISTRO") == "humble":
        return "ROS_LOCALHOST_ONLY", "1"
    return "ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST"


def has_ros() -> bool:
    return bool(find_spec("rclpy") and find_spec("sitpaa_ros.msg"))


def use_local_ros() -> None:
    """Call this before importing anything else of `nodes`."""
    if not has_ros():
        raise InputError("this needs ROS 2: source scripts/setup.bash, or try sitpaa simulate")
    os.environ.update([loopback_only()])
