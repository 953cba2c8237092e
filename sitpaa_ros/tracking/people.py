"""What the tracker knows after a round of ranges. Places are in the odometry frame."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from sitpaa_ros.legs.person import Person, Point

_WALKS = 0.3  # m/s


class Bystander(NamedTuple):
    id: int
    position: Point
    velocity: Point
    unseen: float = 0.0  # s
    has_moved: bool = True  # if not, it may as well be a post

    @property
    def walks(self) -> bool:
        return self.has_moved and math.hypot(*self.velocity) > _WALKS


class Fault(Enum):
    """What is wrong with a sensor or the robot. Each is also a reason of the follower's."""

    FROZEN_RANGES = "frozen_ranges"
    FROZEN_SCAN = "frozen_scan"
    FROZEN_RADAR = "frozen_radar"
    MODULE_DROPPED = "module_dropped"
    ANTENNAS_SWAPPED = "antennas_swapped"
    SCAN_MISMATCH = "scan_mismatch"
    STUCK = "stuck"
    HANDLED = "handled"


class Finding(NamedTuple):
    fault: Fault
    detail: str = ""  # such as which module


class Circle(NamedTuple):
    """An antenna, and its range to the nearer leg as it was measured."""

    x: float
    y: float
    radius: float

    @property
    def centre(self) -> Point:
        return self.x, self.y


class People(NamedTuple):
    """The defaults suit a leg state from another source, of which nothing more is known."""

    wearer: Person
    frame: str = "odom"
    unwitnessed: float = math.inf  # s since a scan or the radar ruled out that they are nearer
    on_foot: bool = True  # strides or a second sensor vouch for what the ranges say of motion
    other_side: float = 0.0  # the probability that they are at the mirror image of their place
    bystanders: Sequence[Bystander] | None = None  # None if nobody tracks them
    finding: Finding | None = None
    circles: tuple[Circle, ...] = ()  # of the antennas that had a range in this round

    def range_errors(self, place: Point) -> list[float]:
        """Return by how much each antenna reads too long, were the wearer at this place."""
        return [one.radius - math.dist(one.centre, place) for one in self.circles]
