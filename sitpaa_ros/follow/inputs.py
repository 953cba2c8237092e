"""Everything that the follower has been told, and the events that checking it raises."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from sitpaa_ros.follow.feed import Feed
from sitpaa_ros.follow.postures import FRESH, Postures
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.rolling_map import RollingMap
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.supervisor import Event
from sitpaa_ros.follow.wheels import WheelWatch
from sitpaa_ros.geometry import Array, Odometry, Pose, PoseHistory
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.tracking.people import Bystander, People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport

_KNOWN_STATES = frozenset(LegState) - {LegState.UNKNOWN}
_FASTEST_PERSON, _FASTEST_WALK = 3.5, 2.8  # m/s
# Steps across the line of sight, in a corner, look a little like sitting. That only ends a walk.
_CLEAR_SIT_STAND = 0.7  # a probability
_POSITION_NOISE = 0.25  # m
_ON_TIME = 0.25  # s within which `reaction_time` allows for a sample's age


class Inputs:
    def __init__(self) -> None:
        self.people = People(Person(-math.inf), frame="")
        self.robot = Pose()  # at the wearer's time
        self.map = RollingMap()
        self.bystanders: list[Bystander] = []
        self.walkers: Array = np.empty((0, 4))  # x, y, vx and vy of those who walk
        self.has_scanner = False
        self.postures, self.wheels = Postures(), WheelWatch()
        self.frame = ""  # the odometry's
        self._odometry = PoseHistory()
        self._odometry_feed = Feed(Reason.NO_ODOMETRY, Reason.STALE_ODOMETRY)
        self._legs_feed = Feed(Reason.NO_LEG_STATE, Reason.STALE_LEG_STATE)
        self._scan_feed = Feed(Reason.NO_SCAN, Reason.STALE_SCAN)
        self._radar_feed = Feed(Reason.NO_RADAR, Reason.STALE_RADAR)
        self._radar_heard, self._radar_is_blind = -math.inf, False
        self._radar_frame: str | None = None
        self._doubt: Reason | None = None  # about the newest round

    def add_odometry(self, now: float, odometry: Odometry) -> bool:
        """Tell whether it was taken."""
        if not (math.isfinite(sum(odometry.pose)) and self._odometry_feed.accept(now, odometry.t)):
            return False
        self._odometry.add(odometry.t, odometry.pose)
        self.frame = odometry.frame
        return True

    def add_people(self, now: float, people: People, settings: FollowerSettings) -> bool:
        """Tell whether the round was new."""
        if not self._legs_feed.accept(now, people.wearer.t):
            return False
        before, self.people = self.people.wearer, people
        robot = self._odometry.at(people.wearer.t, settings.odom_timeout)
        self.robot = robot or self.robot
        self._doubt = _doubt(before, people, robot, settings)
        # Seen end on, a wall looks like a leg, and the room kept round that would close a door.
        self.bystanders = [
            one
            for one in people.bystanders or ()
            if one.walks or not self.map.is_built_in(one.position)
        ]
        walking = [(*one.position, *one.velocity) for one in self.bystanders if one.walks]
        self.walkers = np.array(walking, float).reshape(-1, 4)
        return True

    def add_scan(self, now: float, scan: Scan, settings: FollowerSettings) -> None:
        self.has_scanner = True
        readings = scan.readings()
        if readings is not None and self._scan_feed.accept(now, scan.t):
            robot = self._odometry.at(scan.t, settings.odom_timeout) or self.robot
            self.map.add(scan, readings, robot.compose(settings.scanner))

    def add_radar(self, now: float, report: RadarReport) -> None:
        self._radar_heard, self._radar_is_blind = now, report.blind
        if report.blind:  # often because of its clock or its frame
            self._radar_feed.compare_clocks(now, report.t)
            self._radar_frame = report.frame
        elif self._radar_feed.accept(now, report.t):
            self._radar_frame = report.frame
            self.postures.add_radar(report, self.people, self.robot[:2])

    def pose(self, now: float, settings: FollowerSettings) -> Pose:
        """Return where to brake from: the pose at the newest sample, unless all are late."""
        newest = max(self.people.wearer.t, self._scan_feed.t)
        t = newest if now - newest < _ON_TIME else now
        return self._odometry.at(t, settings.odom_timeout) or self.robot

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

    def events(self, now: float, settings: FollowerSettings) -> Iterator[Event]:
        """Yield every reason that the inputs give to stand still at this moment."""
        if finding := self.people.finding:
            yield Event.of(finding)
        yield from map(Event, filter(None, self._reasons(now, settings)))

    def _reasons(self, now: float, settings: FollowerSettings) -> Iterator[Reason | None]:
        wearer = self.people.wearer
        yield self._odometry_feed.fault(now, settings.odom_timeout)
        yield self._legs_feed.fault(now + wearer.age, settings.leg_state_timeout)
        yield self._doubt
        yield self.postures.restriction()
        if self.has_scanner or settings.require_scan:
            yield self._scan_feed.fault(now, settings.scan_timeout)
        if settings.require_radar or self._radar_feed.clocks_differ:
            yield self._radar_feed.fault(now, FRESH["radar"])
        if not self.people.frame == self.frame != "":
            yield Reason.FRAME_MISMATCH
        if self._radar_frame not in (None, self.frame):
            yield Reason.FRAME_MISMATCH
        if self.wheels.frozen:
            yield Reason.FROZEN_ODOMETRY
        if self.postures.fall_suspected:
            yield Reason.FALL_SUSPECTED
        nearby = math.dist(wearer.position, self.robot[:2]) < settings.halt_distance
        if wearer.probabilities[LegState.SIT_STAND] >= _CLEAR_SIT_STAND and nearby:
            yield Reason.PERSON_SIT_STAND


def _doubt(
    before: Person, people: People, robot: Pose | None, settings: FollowerSettings
) -> Reason | None:
    person = people.wearer
    numbers = (*person.position, *person.velocity, *person.covariance, *person.probabilities)
    others = (sum(one.position) + sum(one.velocity) for one in people.bystanders or ())
    if person.state not in _KNOWN_STATES:
        return Reason.PERSON_UNKNOWN
    if not math.isfinite(
        sum(numbers) + sum(others) + people.other_side + sum(map(sum, people.circles))
    ):
        return Reason.PERSON_UNKNOWN
    if not all(size >= 0 for size in (person.age, people.unwitnessed, *person.covariance[::2])):
        return Reason.PERSON_UNKNOWN
    if robot is None:
        return Reason.STALE_ODOMETRY
    dt = person.t - before.t
    if dt > settings.leg_state_timeout + 1e-6:
        return Reason.STALE_LEG_STATE  # the end of a gap, in case no tick fell inside it
    distance = math.dist(person.position, robot[:2])
    if math.hypot(*person.velocity) > _FASTEST_WALK:
        return Reason.POSITION_JUMP
    reach = _FASTEST_PERSON * dt + _POSITION_NOISE * max(distance / 2, 1.0)
    if math.dist(person.position, before.position) > reach:
        return Reason.POSITION_JUMP
    return Reason.TOO_FAR if distance > settings.max_distance else None
