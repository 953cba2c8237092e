"""Everything that the follower has been told, checked on its way in."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.follow.blackout import BlackoutWatch
from sitpaa_ros.follow.feed import Feed
from sitpaa_ros.follow.postures import FRESH, Postures
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Array, Pose, PoseHistory
from sitpaa_ros.legs.person import LegState, Person

_KNOWN_STATES = frozenset(LegState) - {LegState.UNKNOWN}
_FASTEST_PERSON, _FASTEST_WALK = 3.5, 2.8  # m/s
_POSITION_NOISE = 0.25  # m


class Inputs:
    def __init__(self) -> None:
        self.person = Person(-math.inf)
        self.robot = Pose()  # at the person's time
        self.obstacles: Array = np.empty((0, 2))  # in the odometry frame
        self.has_scanner = False
        self.postures = Postures()
        self.blackouts = BlackoutWatch()
        self._odometry = PoseHistory()
        self._odometry_feed = Feed(Reason.NO_ODOMETRY, Reason.STALE_ODOMETRY)
        self._legs_feed = Feed(Reason.NO_LEG_STATE, Reason.STALE_LEG_STATE)
        self._scan_feed = Feed(Reason.NO_SCAN, Reason.STALE_SCAN)
        self._radar_feed = Feed(Reason.NO_RADAR, Reason.STALE_RADAR)
        self.frame = self._legs_frame = ""  # the odometry's, and the leg state's
        self._radar_heard, self._radar_is_blind = -math.inf, False
        self._radar_frame: str | None = None
        self._doubt: Reason | None = None  # about the newest leg state

    def add_odometry(self, now: float, t: float, pose: Pose, frame: str) -> None:
        if math.isfinite(sum(pose)) and self._odometry_feed.accept(now, t):
            self._odometry.add(t, pose)
            self.frame = frame

    def add_person(
        self, now: float, person: Person, frame: str, settings: FollowerSettings
    ) -> bool:
        """Tell whether the leg state was new."""
        if not self._legs_feed.accept(now, person.t):
            return False
        before, self.person, self._legs_frame = self.person, person, frame
        robot = self._odometry.at(person.t, settings.odom_timeout)
        self.robot = robot or self.robot
        self._doubt = _doubt(before, person, robot, settings)
        self.blackouts.see(person, self.robot[:2])
        return True

    def add_scan(self, now: float, scan: Scan, settings: FollowerSettings) -> None:
        self.has_scanner = True
        robot = self._odometry.at(scan.t, settings.odom_timeout) or self.robot
        points = scan.points(
            robot.compose(Pose(settings.scan_x, settings.scan_y, settings.scan_yaw))
        )
        if points is not None and self._scan_feed.accept(now, scan.t):
            self.obstacles = points

    def add_radar(
        self, now: float, t: float, spots: Sequence[Sighting], frame: str, blind: bool
    ) -> None:
        self._radar_heard, self._radar_is_blind = now, blind
        if blind:  # often because of its clock or its frame
            self._radar_feed.compare_clocks(now, t)
            self._radar_frame = frame
        elif self._radar_feed.accept(now, t):
            self._radar_frame = frame
            self.postures.add_radar(t, spots, self.person.position, self.robot[:2])

    def lost_sensors(self, now: float) -> list[str]:
        """Return the optional sensors that have been heard of, and now tell nothing."""
        return sorted({*self.postures.lost_sensors(now), *["radar"] * self._radar_is_blind})

    def drop_silent_sensors(self, now: float) -> None:
        """Only for someone who enables the robot, and so vouches for the scene."""
        self.postures.drop_silent_sensors(now)
        if now - self._radar_heard > FRESH["radar"]:
            self._radar_frame, self._radar_feed.clocks_differ = None, False
            self._radar_is_blind = False

    def ages(self, now: float) -> dict[str, float]:
        """Return the age of each input's newest sample; infinite for one that never came."""
        feeds = self._odometry_feed, self._legs_feed, self._scan_feed, self._radar_feed
        topics = "odom", "legs/state", "scan", "radar/posture"
        return {topic: now - feed.t for topic, feed in zip(topics, feeds, strict=True)}

    def fault(self, now: float, settings: FollowerSettings) -> Reason | None:
        """Return the first reason not to trust the inputs at this moment."""
        needs_scan = self.has_scanner or settings.require_scan
        frame = self.frame
        frames_agree = frame == self._legs_frame != "" and self._radar_frame in (None, frame)
        radar_fault = self._radar_feed.fault(now, FRESH["radar"])
        return (
            self._odometry_feed.fault(now, settings.odom_timeout)
            or self._legs_feed.fault(now + self.person.age, settings.leg_state_timeout)
            or (self._scan_feed.fault(now, settings.scan_timeout) if needs_scan else None)
            or (radar_fault if settings.require_radar or self._radar_feed.clocks_differ else None)
            or (None if frames_agree else Reason.FRAME_MISMATCH)
            or self._doubt
        )


def _doubt(
    before: Person, person: Person, robot: Pose | None, settings: FollowerSettings
) -> Reason | None:
    numbers = (*person.position, *person.velocity, *person.covariance, *person.probabilities)
    if person.state not in _KNOWN_STATES or not math.isfinite(sum(numbers)) or not person.age >= 0:
        return Reason.PERSON_UNKNOWN
    if min(person.covariance[::2]) < 0:
        return Reason.PERSON_UNKNOWN
    if robot is None:
        return Reason.STALE_ODOMETRY
    dt = person.t - before.t
    if dt > settings.leg_state_timeout + 1e-6:
        return Reason.STALE_LEG_STATE  # the end of a gap, in case no tick fell inside it
    distance = math.dist(person.position, robot[:2])
    # The mirror image of someone behind the robot runs ahead at twice its speed.
    too_fast = math.hypot(*person.velocity) > _FASTEST_WALK
    reach = _FASTEST_PERSON * dt + _POSITION_NOISE * max(distance / 2, 1.0)
    if math.dist(person.position, before.position) > reach or too_fast:
        return Reason.POSITION_JUMP
    return Reason.TOO_FAR if distance > settings.max_distance else None
