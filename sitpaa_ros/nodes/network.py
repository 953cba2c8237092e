"""Keeping DDS on this computer, for whatever enables a follower without a person."""

import os


def loopback_only() -> tuple[str, str]:
    """Return the environment variable and the value that do it."""
    if os.environ.get("ROS_DISTRO") == "humble":
        return "ROS_LOCALHOST_ONLY", "1"
    return "ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST"
