"""What the tracker knows of the people in view."""

from typing import NamedTuple

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.ellipsoid import Ellipsoid

RESTART_GAP = 5.0  # s without a frame, after which no spot still holds
NO_ODOMETRY, NOT_FINITE = "no odometry for this frame", "a spot is not made of finite numbers"
FROZEN = "the radar repeats one frame"
BLIND = NO_ODOMETRY, NOT_FINITE, FROZEN  # the faults of a scene that says nothing of who is there


def steadied(t: float, last: float) -> float:
    """Return a frame's time. A stamp that jitters back must not pass for a restart."""
    return last if 0 < last - t < RESTART_GAP else t


class Spot(NamedTuple):
    """One person, in the fixed frame with z from the floor."""

    id: int
    x: float
    y: float
    z: float  # the median height of the recent points, or else the firmware's
    vx: float
    vy: float
    unseen: float  # s since the radar last saw this person; it does not see what keeps still
    points: Array  # this frame's: x, y, z and Doppler, less the radar's own motion
    ellipsoid: Ellipsoid | None  # of the recent points; None if the firmware sent only tracks


class Scene(NamedTuple):
    """One frame's spots. None, with no fault, is an empty room."""

    t: float
    spots: list[Spot]
    viewpoint: Pose  # of the radar, in the fixed frame
    radar_height: float = 0.0  # m; 0 if the points came with heights from the floor
    fault: str = ""  # why postures cannot be told from this frame
