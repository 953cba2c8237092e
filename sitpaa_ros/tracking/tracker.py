"""The tracker: odometry, ranges, scans and radar spots in, and `People` out at each round."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sitpaa_ros.geometry import ODOMETRY_AGE, ORIGIN, Array, Odometry, Pose, PoseHistory, wrap
from sitpaa_ros.legs.knees import BIASES, Classifier
from sitpaa_ros.legs.person import NOWHERE, Person, Point, Verdict
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.tracking.checks import Checks
from sitpaa_ros.tracking.crowd import Crowd
from sitpaa_ros.tracking.detections import LEGS, MOVED, SPOTS, Detections
from sitpaa_ros.tracking.fixtures import Fixtures
from sitpaa_ros.tracking.people import Bystander, Circle, People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.shins import find_legs
from sitpaa_ros.tracking.sighting import FADED, RadarReport
from sitpaa_ros.tracking.slow_steps import SlowSteps
from sitpaa_ros.tracking.strides import is_striding, present_swing
from sitpaa_ros.tracking.track import LATELY
from sitpaa_ros.tracking.view import EMPTY, HIDDEN, NO_VIEW, View, visibility
from sitpaa_ros.tracking.wearer import NO_CANDIDATES, Wearer

FRESH_START_GAP = 5.0  # s
_KNEE_HEIGHT = 0.55  # m
_BLIND_TIME, _LONGEST_COAST = 0.45, 0.65  # s without an antenna: the state is unknown, and is lost
_FASTEST_ROBOT, _FASTEST_TURN = 4.0, 8.0  # m/s, rad/s; beyond them, odometry has jumped
# A scan or a radar frame waits until it is this much older than a round. Of two that are sent at
# once, it then makes no difference which arrives first, so a replay decides the same.
_SETTLING, _OLDEST = 0.03, 0.5  # s
_SAME_PERSON = 0.5  # m
_CREEP = 0.1  # m/s
_NO_RANGES = "an antenna has no range to either leg"

_Stamped = TypeVar("_Stamped", Scan, RadarReport)


class Tracker:
    def __init__(
        self,
        settings: LegSettings,
        new_classifier: Callable[[], Classifier],
        scanner: Pose = ORIGIN,
        *,
        has_odometry: bool = True,
    ) -> None:
        """`scanner` is its mount. Without odometry, the base is taken to stand still."""
        self._settings, self._new_classifier, self.scanner = settings, new_classifier, scanner
        self._moves = has_odometry and not settings.fixed_sensor
        self._mount = Pose(settings.uwb_x, settings.uwb_y)
        self.reset()

    def reset(self) -> None:
        """Forget everything, as when the clock goes back."""
        self._odometry, self._frame = PoseHistory(), ""
        self._scans: deque[Scan] = deque(maxlen=16)
        self._reports: deque[RadarReport] = deque(maxlen=16)
        self._t, self._robot = -math.inf, ORIGIN
        self._start_afresh()

    def add_odometry(self, odometry: Odometry) -> None:
        if self._frame not in ("", odometry.frame):
            self.reset()
        self._odometry.add(odometry.t, odometry.pose)
        self._frame = odometry.frame

    def add_scan(self, scan: Scan) -> None:
        if not self._settings.fixed_sensor:
            self._scans.append(scan)

    def add_radar(self, report: RadarReport) -> None:
        if not self._settings.fixed_sensor:
            self._reports.append(report)

    def add_ranges(self, ranges: Ranges, uwb_frame: str = "uwb") -> People:
        t, robot = ranges.t, self.robot_at(ranges.t)
        frame = uwb_frame if self._settings.fixed_sensor else self._frame
        if robot is None or not math.isfinite(t):
            return _nobody(t, frame, "no odom at the time of the ranges; or set fixed_sensor")
        if not 0.05 < ranges.baseline < 10:
            return _nobody(t, frame, "the ranges have no valid baseline")
        if 0 < self._t - t < _OLDEST:
            return _nobody(t, frame, "these ranges are older than the last")
        if not self._continues(t, robot):
            self._start_afresh()

        candidates = self._take_scan(scan) if (scan := _due(self._scans, t)) else NO_CANDIDATES
        if report := _due(self._reports, t):
            self._take_radar(report)
        self._crowd.advance(t)
        person = self._take_ranges(ranges, robot, candidates)
        self._t, self._robot = t, robot
        return self._people(person, frame)

    def robot_at(self, t: float) -> Pose | None:
        return self._odometry.at(t, ODOMETRY_AGE) if self._moves else ORIGIN

    def biases(self) -> list[float]:
        """Return the metres by which each link has been found to read too long."""
        return self._wearer.best["mean"][BIASES:].tolist() if self._wearer else []

    def _start_afresh(self) -> None:
        self._wearer: Wearer | None = None
        self._classifier = self._new_classifier()
        self._crowd, self._checks = Crowd(), Checks(moves=self._moves)
        self._view, self._slow_steps = NO_VIEW, SlowSteps()
        self._witnessed = -math.inf
        self._fixtures = Fixtures()
        self._circles: tuple[Circle, ...] = ()

    def _continues(self, t: float, robot: Pose) -> bool:
        dt = t - self._t
        return (
            0 <= dt <= FRESH_START_GAP
            and math.dist(robot[:2], self._robot[:2]) <= 0.1 + _FASTEST_ROBOT * dt
            and abs(wrap(robot.yaw - self._robot.yaw)) <= 0.2 + _FASTEST_TURN * dt
        )

    def _take_scan(self, scan: Scan) -> Array:
        """Return its legs."""
        robot, readings = self.robot_at(scan.t), scan.readings()
        if robot is None or readings is None or self._checks.scan_is_frozen(scan, readings, robot):
            return NO_CANDIDATES
        at = robot.compose(self.scanner)
        view = self._view = View.of(scan, readings, at)
        points = scan.points(readings, at)
        self._checks.see_scene(view, points, self._wearer.place if self._wearer else NOWHERE)
        legs = find_legs(view, points, self._checks.scene.background or NO_VIEW)
        moved = legs[:, 2] == MOVED
        self._fixtures.forget(legs[moved])
        loose = ~self._fixtures.among(view.t, legs)
        self._detect(Detections(view.t, legs, *LEGS), view, loose)
        sure = self._wearer.place if self._wearer and self._wearer.is_seen_walking else NOWHERE
        self._fixtures.learn(view.t, legs[~moved], self._circles, sure)
        return legs[loose]

    def _take_radar(self, report: RadarReport) -> None:
        robot = self.robot_at(report.t) or self._robot
        if self._checks.radar_is_frozen(report, robot) or report.blind:
            return
        if self._moves and report.frame != self._frame:
            return
        placed = [spot for spot in report.spots if math.isfinite(sum(spot.position))]
        rows = np.array([(*spot.position, MOVED) for spot in placed if spot.unseen < FADED])
        seen = Detections(float(report.t), rows.reshape(-1, 3), *SPOTS)
        self._detect(seen, NO_VIEW, slice(None))
        self._crowd.keep_faded(placed, self._view_at(report.t))

    def _detect(self, seen: Detections, view: View, loose: Array | slice) -> None:
        """Only the rows that are `loose` may be the wearer's."""
        velocities = self._crowd.add_detections(seen)
        if self._wearer:
            self._wearer.add_detections(
                seen._replace(rows=seen.rows[loose]), velocities[loose], view
            )

    def _take_ranges(self, ranges: Ranges, robot: Pose, candidates: Array) -> Person:
        t, sensor = float(ranges.t), robot.compose(self._mount)
        height = self._settings.uwb_z - _KNEE_HEIGHT
        antennas = np.array(
            [(*sensor.to_parent(0.0, side * ranges.baseline), height) for side in (0.5, -0.5)]
        )
        metres = self._checks.links.sift(ranges, robot)
        silence = self._wearer.silence(t) if self._wearer else math.inf
        self._circles = tuple(
            Circle(x, y, min(heard))
            for (x, y, _), legs in zip(antennas.tolist(), (metres[::2], metres[1::2]), strict=True)
            if (heard := [one for one in legs if not math.isnan(one)])
        )
        if silence > FRESH_START_GAP:
            self._wearer = Wearer.found(t, metres, antennas, moves=self._moves)
        if not (wearer := self._wearer):
            return Person(t, reason=_NO_RANGES)
        if silence > _LONGEST_COAST:
            self._classifier = self._new_classifier()

        wearer.add_ranges(t, metres, antennas, candidates)
        verdict = self._classifier.step(ranges, wearer.knees(sensor, *self._motion(t, sensor)))
        reason = "" if verdict.state else "not sure yet what the legs are doing"
        if wearer.silence(t) > _BLIND_TIME:
            verdict, reason = Verdict(), _NO_RANGES
            if wearer.unseen(t) > _LONGEST_COAST:
                return Person(t, age=wearer.silence(t), reason=reason)
        self._checks.see_ranges(ranges, metres, robot, antennas, wearer)
        return wearer.person(verdict, reason)

    def _motion(self, t: float, sensor: Pose) -> tuple[float, float]:
        """Return the antennas' speed and turn rate since the last round."""
        dt, before = t - self._t, self._robot.compose(self._mount)
        if dt <= 0:
            return 0.0, 0.0
        return before.to_child(sensor.x, sensor.y)[0] / dt, wrap(sensor.yaw - before.yaw) / dt

    def _people(self, person: Person, frame: str) -> People:
        t, crowd, wearer = person.t, self._crowd.people(), self._wearer
        if not (wearer and math.isfinite(person.position[0])):
            return People(person, frame, bystanders=crowd, finding=self._checks.finding(t))
        own, sight = (
            _nearest(crowd, person.position),
            visibility(self._view_at(t), *person.position),
        )
        others = [one for one in crowd if one is not own]
        # What hides the wearer from a scan is nearer than they are, and is an obstacle itself.
        if wearer.is_seen or sight == HIDDEN or own:
            self._witnessed = t
        self._checks.see_crowd(t, self._robot, person.position, others, missed=sight == EMPTY)
        seen_moving = own is not None and own.unseen < LATELY and math.hypot(*own.velocity) > _CREEP
        sensor = self._robot.to_parent(self._mount.x, self._mount.y)
        swing = present_swing(wearer.best, sensor)
        slowly = self._slow_steps.vouch(person, sensor, swing, is_seen=wearer.is_seen)
        return People(
            person,
            frame,
            unwitnessed=t - self._witnessed,
            on_foot=is_striding(wearer.best, t) or (seen_moving and wearer.is_seen) or slowly,
            other_side=wearer.doubts.other_side,
            bystanders=others,
            finding=self._checks.finding(t),
            circles=self._circles,
        )

    def _view_at(self, t: float) -> View:
        return self._view if t - self._view.t < _OLDEST else NO_VIEW


def _nobody(t: float, frame: str, why: str) -> People:
    return People(Person(t, reason=why), frame, bystanders=[])


def _due(waiting: deque[_Stamped], t: float) -> _Stamped | None:
    """Take the newest sample that has settled by the time of a round, and drop the older ones."""
    due = [one for one in waiting if not t - _SETTLING < one.t < t + _OLDEST]
    later = [one for one in waiting if t - _SETTLING < one.t < t + _OLDEST]
    waiting.clear()
    waiting.extend(later)
    return max((one for one in due if 0 < t - one.t < _OLDEST), key=lambda one: one.t, default=None)


def _nearest(crowd: list[Bystander], place: Point) -> Bystander | None:
    nearest = min(crowd, key=lambda one: math.dist(one.position, place), default=None)
    return nearest if nearest and math.dist(nearest.position, place) < _SAME_PERSON else None
