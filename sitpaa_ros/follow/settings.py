"""Settings of `follower`."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.settings import Settings, setting

_TIMEOUT = (0.1, 0.5)
_BUTTON = (-1, 63)
_MOST_CORNERS = 32


@dataclass(frozen=True)
class FollowerSettings(Settings):
    desired_distance: float = setting(
        1.2, "The gap, from the base's origin to the knees.", unit="m", limits=(0.5, 5)
    )
    min_distance: float = setting(
        0.65, "It can always brake before this gap.", unit="m", limits=(0.3, 4)
    )
    max_distance: float = setting(
        15.0, "A person beyond this is not followed.", unit="m", limits=(2, 50)
    )
    halt_distance: float = setting(
        2.0, "Within this, sitting or standing up halts it at once.", unit="m", limits=(0.5, 50)
    )
    creep_distance: float = setting(
        1.0, "Who gets this far without walking is followed too.", unit="m", limits=(0.7, 50)
    )
    max_shadow: float = setting(
        1.6,
        "The most that a body in the way adds to a range. While neither scan nor radar sees the "
        "person, the robot keeps clear of a place this much nearer.",
        unit="m",
        limits=(0, 3),
    )
    min_confidence: float = setting(0.5, "Least probability of walking.", limits=(0.5, 1))

    max_speed: float = setting(0.5, "Top speed.", unit="m/s", limits=(0.05, 2))
    max_acceleration: float = setting(
        1.5, "Except in a stop for safety.", unit="m/s^2", limits=(0.1, 3)
    )
    max_jerk: float = setting(6.0, "Except in a stop for safety.", unit="m/s^3", limits=(0.5, 20))
    max_turn_rate: float = setting(1.5, "Top rate of turn.", unit="rad/s", limits=(0.1, 3))
    max_turn_acceleration: float = setting(
        3.0, "Except in a stop for safety.", unit="rad/s^2", limits=(0.2, 10)
    )
    braking: float = setting(
        2.0, "What the base surely reaches after a zero command.", unit="m/s^2", limits=(0.1, 10)
    )
    reaction_time: float = setting(
        0.3, "From a range being measured to the base braking.", unit="s", limits=(0.1, 2)
    )
    robot_radius: float = setting(
        0.25, "Of a circle round the robot.", unit="m", limits=(0.05, 1.5)
    )
    footprint: str = setting(
        "", "A polygon in its place, as in Nav2: '[[0.3, 0.2], [-0.3, 0.2], ...]'.", unit="m"
    )

    stride_reach: float = setting(
        0.55,
        "How far the feet of a bystander who walks reach from their middle.",
        unit="m",
        limits=(0.2, 2),
    )
    stray_distance: float = setting(
        1.0,
        "A scan cannot see stairs that go down, so it stays this near to the person's path.",
        unit="m",
        limits=(0.3, 5),
    )
    retry_time: float = setting(
        60.0, "For how long it waits for a blocked way to clear.", unit="s", limits=(2, 3600)
    )
    give_way: bool = setting(True, "Make room for a person who comes back through a narrow place.")
    back_out: bool = setting(True, "It may reverse to give way, where the scan sees behind it.")
    give_way_speed: float = setting(
        0.3, "Top speed while it gives way.", unit="m/s", limits=(0.05, 0.5)
    )

    leg_state_timeout: float = setting(0.5, "Older legs stop it.", unit="s", limits=_TIMEOUT)
    odom_timeout: float = setting(0.3, "Older odometry stops it.", unit="s", limits=_TIMEOUT)
    scan_timeout: float = setting(0.5, "An older scan stops it.", unit="s", limits=_TIMEOUT)
    require_scan: bool = setting(False, "Wait for a scan. Once one has come, it is always needed.")
    require_radar: bool = setting(False, "Stand still without the radar, instead of going on.")
    scan_x: float = setting(
        0.0, "The scanner, ahead of the base's origin.", unit="m", limits=(-2, 2)
    )
    scan_y: float = setting(0.0, "The same, to the left.", unit="m", limits=(-2, 2))
    scan_yaw: float = setting(0.0, "The scanner's turn to the left.", unit="rad", limits=(-7, 7))

    keep_fall_alarm: bool = setting(True, "A fall alarm outlasts a restart, as a file in ROS_HOME.")
    keep_emergency_stop: bool = setting(True, "So does an emergency stop, until it is released.")
    stop_topics: tuple[str, ...] = setting(
        ("emergency_stop", "cliff", "bumper"), "Topics that stop it. Each is released by itself."
    )
    enable_stamped_cmd_vel: bool = setting(False, "Send TwistStamped instead of Twist.")
    base_frame: str = setting("base_link", "Frame of stamped commands.")
    enable_button: int = setting(-1, "Joystick button that enables; -1 is none.", limits=_BUTTON)
    disable_button: int = setting(6, "Joystick button that disables; -1 is none.", limits=_BUTTON)
    takeover_axes: tuple[float, ...] = setting(
        (0.0, 1.0), "Joystick axes whose use is a manual takeover.", limits=(-1, 63)
    )

    @property
    def scanner(self) -> Pose:
        return Pose(self.scan_x, self.scan_y, self.scan_yaw)

    @cached_property
    def outline(self) -> tuple[Array, float]:
        """The corners of the footprint, and the padding round them."""
        if not self.footprint:
            return np.zeros((1, 2)), self.robot_radius
        return _corners(self.footprint), 0.0

    @cached_property
    def half_width(self) -> float:
        corners, padding = self.outline
        return float(np.abs(corners[:, 1]).max() + padding)

    @cached_property
    def reach(self) -> float:
        """How far the robot reaches from its origin."""
        corners, padding = self.outline
        return float(np.hypot(*corners.T).max() + padding)

    def check(self) -> None:
        for topic in self.stop_topics:
            if not re.fullmatch(r"(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", topic, re.ASCII):
                raise InputError(f"stop_topics must be names of topics, not {topic!r}")
        if self.reach >= self.min_distance:
            name = "footprint's reach" if self.footprint else "robot_radius"
            raise InputError(f"{name} must be less than min_distance, {self.min_distance} m")
        ascending = ("min_distance", "desired_distance", "max_distance")
        for smaller, larger in pairwise(ascending):
            if getattr(self, smaller) >= getattr(self, larger):
                raise InputError(f"{smaller} must be less than {larger}, {getattr(self, larger)} m")
        if self.max_acceleration > self.braking:
            raise InputError(f"max_acceleration must not exceed braking, {self.braking} m/s^2")
        if self.enable_button == self.disable_button != -1:
            raise InputError("enable_button and disable_button must differ")
        if not self.base_frame or self.base_frame.startswith("/"):
            raise InputError("base_frame must be a frame's name, without a leading slash")


def _corners(text: str) -> Array:
    wrong = f"footprint must be 3 to {_MOST_CORNERS} corners round the origin, as [[x, y], ...]"
    try:
        corners = np.array(json.loads(text), dtype=float)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(wrong) from error
    if corners.shape[1:] != (2,) or not 3 <= len(corners) <= _MOST_CORNERS:
        raise InputError(wrong)
    turns = np.diff(np.unwrap(np.arctan2(*np.vstack([corners, corners[:1]]).T)))
    if not (np.isfinite(corners).all() and abs(turns.sum()) > np.pi > np.abs(turns).max()):
        raise InputError(wrong)
    return corners
