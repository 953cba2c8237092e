"""The baseline: the control law of Nav2's following server, with its default gains."""

from __future__ import annotations

import math

from sitpaa_ros.follow.follower import Command
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose, clip, wrap
from sitpaa_ros.legs.person import Person

_K_PHI, _K_DELTA, _BETA, _LAMBDA = 3.0, 2.0, 0.4, 2.0
_MIN_SPEED, _SLOWDOWN_RADIUS, _DECELERATION = 0.1, 0.25, 2.5
_TOLERANCE = 0.15  # m and rad
_FILTER = 0.1  # per tick, at 50 Hz
_TIMEOUT = 2.0  # s
_AT_REST = Command(Mode.PARKED, Reason.AT_DISTANCE)


def graceful_law(goal: Pose, max_speed: float, max_turn_rate: float) -> tuple[float, float]:
    """Return v and w towards a goal in the robot's frame."""
    r = max(math.hypot(goal.x, goal.y), 1e-9)
    delta = wrap(-math.atan2(goal.y, goal.x))
    phi = wrap(goal.yaw + delta)
    proportional = _K_DELTA * (delta + math.atan(_K_PHI * phi))
    curvature = -(proportional + (1 + _K_PHI / (1 + (_K_PHI * phi) ** 2)) * math.sin(delta)) / r
    v = min(
        max_speed / (1 + _BETA * abs(curvature) ** _LAMBDA),
        max_speed * r / _SLOWDOWN_RADIUS,
        math.sqrt(2 * _DECELERATION * r),
    )
    v = min(max(v, _MIN_SPEED), max_speed)
    w = clip(curvature * v, max_turn_rate)
    return (w / curvature if curvature else v), w


class Nav2Follower:
    """Gets our tracker's positions, gap and speed limits. It never gives up on a timeout."""

    def __init__(self, settings: FollowerSettings, *, gated: bool = False) -> None:
        """If `gated`, it moves only while our supervisor and gate would let the robot move."""
        self._settings, self._gated = settings, gated
        self._person = Person(-math.inf)
        self._filtered: Pose | None = None

    def __call__(self, now: float, wearer: Person, robot: Pose, ours: Command) -> Command:
        """It takes no scan, as the following server refuses to run with collision checking."""
        if math.isfinite(sum(wearer.position)):
            self._person = wearer
        if now - self._person.t > _TIMEOUT:
            self._filtered = None
            return _AT_REST
        settings, (x, y) = self._settings, self._person.position
        seen = Pose(x, y, math.atan2(y - robot.y, x - robot.x))
        old = self._filtered or seen
        person = self._filtered = Pose(
            old.x + _FILTER * (x - old.x),
            old.y + _FILTER * (y - old.y),
            old.yaw + _FILTER * wrap(seen.yaw - old.yaw),
        )
        if self._gated and not ours.mode.may_move:
            return ours
        x, y = robot.to_child(person.x, person.y)
        distance, heading = max(math.hypot(x, y), 1e-9), wrap(person.yaw - robot.yaw)
        if abs(distance - settings.desired_distance) < _TOLERANCE and abs(heading) < _TOLERANCE:
            return _AT_REST
        share = 1 - (settings.desired_distance - _SLOWDOWN_RADIUS) / distance
        goal = Pose(share * x, share * y, heading)
        v, w = graceful_law(goal, settings.max_speed, settings.max_turn_rate)
        return Command(Mode.FOLLOWING, Reason.FOLLOWING, v, w)
