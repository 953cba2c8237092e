"""The UWB chain in one step: a round of ranges in, the person and their leg state out."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Protocol

from sitpaa_ros.geometry import Pose, wrap
from sitpaa_ros.legs.filter import ERRORS, SHADOW, LegFilter
from sitpaa_ros.legs.person import Person, Verdict
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.legs.tracker import LegTracker, Track

FRESH_START_GAP = 5.0  # s
_BLIND_TIME = 0.45  # s without one of the antennas, after which the state is unknown
_DRIFT = 0.04  # m
_FASTEST_ROBOT, _FASTEST_TURN = 4.0, 8.0  # m/s, rad/s; beyond them, odometry has jumped


class Classifier(Protocol):
    """Tells the leg states of one continuous track."""

    def step(self, ranges: Ranges, track: Track) -> Verdict: ...


class LegEstimator:
    def __init__(self, settings: LegSettings, new_classifier: Callable[[], Classifier]) -> None:
        self._settings = settings
        self._mount = Pose(settings.uwb_x, settings.uwb_y)
        self._new_classifier = new_classifier
        self._classifier = new_classifier()
        self._classified: LegFilter | None = None
        self._tracker = LegTracker(settings.uwb_z)
        self._t, self._robot = -math.inf, Pose()

    def step(self, ranges: Ranges, robot: Pose | None) -> Person:
        """`robot` is the odometry at the time of the ranges, or None if there is none."""
        if robot is None or not math.isfinite(ranges.t + sum(robot)):
            return Person(ranges.t, reason="no odom at the time of the ranges; or set fixed_sensor")
        if not 0.05 < ranges.baseline < 10:
            return Person(ranges.t, reason="the ranges have no valid baseline")
        if not self._continues(ranges.t, robot):
            self._tracker = LegTracker(self._settings.uwb_z)
        self._t, self._robot = ranges.t, robot

        track = self._tracker.step(ranges, robot.compose(self._mount))
        if track is None:
            return Person(ranges.t, reason="no ranges from both antennas yet")
        if track.filter is not self._classified:
            self._classifier, self._classified = self._new_classifier(), track.filter
        verdict = self._classifier.step(ranges, track)
        if track.age > _BLIND_TIME:
            return Person(ranges.t, age=track.age, reason="an antenna has no range to either leg")
        return _person(ranges.t, track, verdict)

    def _continues(self, t: float, robot: Pose) -> bool:
        dt = t - self._t
        return (
            0 <= dt <= FRESH_START_GAP
            and math.dist(robot[:2], self._robot[:2]) <= 0.1 + _FASTEST_ROBOT * dt
            and abs(wrap(robot.yaw - self._robot.yaw)) <= 0.2 + _FASTEST_TURN * dt
        )


def _person(t: float, track: Track, verdict: Verdict) -> Person:
    state = track.filter.state.tolist()
    x, y, vx, vy, stride_x, stride_y = state[:6]
    (xx, xy), (_, yy) = track.filter.covariance[:2, :2].tolist()
    shadow = max(state[ERRORS])
    # Ranges are never much too short. Where the filter thinks so, a shadow has pushed it away.
    left_a, left_b, right_a, right_b = state[ERRORS]
    too_far = max(-min(left_a + left_b, right_a + right_b) / 2 - _DRIFT, 0.0)
    share = min(too_far / max(math.dist((x, y), track.sensor[:2]), 1e-3), 1.0)
    x, y = x + share * (track.sensor.x - x), y + share * (track.sensor.y - y)
    return Person(
        t,
        *verdict,
        position=(x, y),
        velocity=(vx, vy),
        covariance=(xx, xy, yy),
        legs=((x + stride_x, y + stride_y), (x - stride_x, y - stride_y)),
        age=track.age,
        shadow=shadow if shadow > SHADOW else 0.0,
        reason="" if verdict.state else "not sure yet what the legs are doing",
    )
