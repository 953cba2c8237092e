"""Whole-body posture, as the radar and the acoustic chain both report it."""

from enum import IntEnum


class Posture(IntEnum):
    """The numbers are those of `PostureState.msg` and of ROS4HRI's `BodyPosture`."""

    UNKNOWN = 0
    STANDING = 1
    SITTING = 2
    LYING = 4
