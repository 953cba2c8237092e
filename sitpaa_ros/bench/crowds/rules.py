"""Follow-Bench's dimensions, limits and rule of success, and what every follower is given."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sitpaa_ros.geometry import Pose
from sitpaa_ros.tracking.people import Bystander
from sitpaa_ros.tracking.scan import Scan

STEP = 0.1  # s
HALF_LENGTH, HALF_WIDTH = 0.35, 0.275  # m; the robot turns about its centre
ROBOT_RADIUS = math.hypot(HALF_LENGTH, HALF_WIDTH)
MAX_SPEED, MAX_TURN_RATE = 2.0, math.pi  # either way
MAX_ACCELERATION, MAX_TURN_ACCELERATION = 2.0, math.pi
BEAMS, SCAN_RANGE = 200, 5.0
PERSON_RADIUS, PERSON_SPEED = 0.3, 1.5
GAP = 1.5  # m between the centres of the robot and the leader
MOST_UNSEEN = 100  # steps in a row
# Not Follow-Bench's: without it, a robot that hangs back out of the crowd would succeed.
FARTHEST_END = 3.0  # m between the centres


class View(NamedTuple):
    """All of it is true, and in the frame of the scene."""

    t: float
    robot: Pose
    v: float
    w: float
    leader: Bystander  # given also while out of sight
    bystanders: Sequence[Bystander]  # those whom a beam hits
    scan: Scan


class Move(NamedTuple):
    v: float
    w: float
    cpu: float | None  # s that planning took; None if the follower did not plan
    reason: str = ""


class Driver(Protocol):
    def step(self, view: View) -> Move: ...
