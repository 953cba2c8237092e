"""The follower: checked inputs go through the gate, and only then to the control law."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from sitpaa_ros.follow.alarm import FallAlarm
from sitpaa_ros.follow.creep import CreepWatch
from sitpaa_ros.follow.gate import Gate, Mode, Situation
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.pursuit import Pursuit
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.follow.trail import Trail
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState, Person

_WHY_PARKED: dict[int, Reason] = {
    LegState.STOPPED: Reason.PERSON_STOPPED,
    LegState.WALKING: Reason.CONFIRMING_WALK,
    LegState.LINGERING: Reason.PERSON_LINGERING,
    LegState.SIT_STAND: Reason.PERSON_SIT_STAND,
}
_TRAIL_LIFE = 10.0  # s for which a trail still helps after the robot has stopped


class Command(NamedTuple):
    mode: Mode
    reason: Reason
    v: float = 0.0
    w: float = 0.0


class Follower:
    """Give it each input as it comes, and call `step` after each leg state and on a timer.

    `now` is always the caller's clock; every sample has a time of its own.
    """

    def __init__(self, settings: FollowerSettings) -> None:
        self.settings = settings
        self.inputs = Inputs()
        self.trail = Trail()
        self.alarm = FallAlarm()
        self._gate = Gate()
        self._pursuit: Pursuit | None = None
        self._creep: CreepWatch | None = None
        self._why_disabled = Reason.DISABLED
        self._emergency = False
        self._now = self._last_drive = -math.inf
        self._person_is_new = False

    def enable(self, now: float) -> Reason | None:
        """Return why it refuses, or None once it is enabled."""
        self._notice_time(now)
        if self._gate.mode is Mode.DISABLED and not self._latched():
            self.inputs.drop_silent_sensors(now)
        refusal = self._latched() or self._alert() or self.inputs.fault(now, self.settings)
        if refusal is None:
            self._gate.enable()
        return refusal

    def assume_enabled(self) -> None:
        """For replay and benchmarks, which ask what the follower would send."""
        if not self._latched():
            self._gate.enable()

    def disable(self, reason: Reason = Reason.DISABLED) -> None:
        self._gate.disable()
        self._why_disabled = reason

    def set_emergency_stop(self, pressed: bool) -> None:
        self._emergency = pressed
        if pressed:
            self.disable(Reason.EMERGENCY_STOP)

    def forget(self) -> None:
        """Stop and drop all that was measured, as when the clock goes back. Latches stay."""
        had_scanner, self.inputs = self.inputs.has_scanner, Inputs()
        self.inputs.has_scanner = had_scanner
        self._gate.forget()
        self._pursuit, self._creep, self._last_drive = None, None, -math.inf
        self.trail.crumbs.clear()

    def add_odometry(self, now: float, t: float, pose: Pose, frame: str = "odom") -> None:
        self._notice_time(now)
        self.inputs.add_odometry(now, t, pose, frame)

    def add_person(self, now: float, person: Person, frame: str = "odom") -> None:
        self._notice_time(now)
        self._person_is_new |= self.inputs.add_person(now, person, frame, self.settings)

    def add_scan(self, now: float, scan: Scan) -> None:
        self._notice_time(now)
        self.inputs.add_scan(now, scan, self.settings)

    def add_radar(
        self,
        now: float,
        t: float,
        spots: Sequence[Sighting],
        frame: str = "odom",
        *,
        blind: bool = False,
    ) -> None:
        """A `blind` radar still runs, but does not know who is there: it lifts no restriction."""
        self._notice_time(now)
        self.alarm.see(spots)  # whatever its stamp: a late fall is still a fall
        if self.alarm.raised:
            self.disable()
        self.inputs.add_radar(now, t, spots, frame, blind)

    def add_acoustic(self, now: float, t: float, sighting: Sighting) -> None:
        self._notice_time(now)
        self.inputs.postures.add("acoustic", min(t, now), sighting, self.inputs.person.position)

    def step(self, now: float) -> Command:
        self._notice_time(now)
        fault = self.inputs.fault(now, self.settings)
        mode = self._gate.step(self._situation(fault))
        if mode.may_move:
            return self._drive(now, mode)
        self._pursuit, self._person_is_new = None, False
        if mode is Mode.DISABLED or now - self._last_drive > _TRAIL_LIFE:
            self.trail.crumbs.clear()
        if mode is Mode.DISABLED:
            return Command(mode, self._latched() or self._why_disabled)
        restriction = self._alert() or fault or self.inputs.postures.restriction()
        return Command(mode, restriction or _WHY_PARKED[self.inputs.person.state])

    def _alert(self) -> Reason | None:
        return Reason.FALL_SUSPECTED if self.inputs.postures.fall_suspected else None

    def _latched(self) -> Reason | None:
        if self.alarm.raised:
            return Reason.FALL
        return Reason.EMERGENCY_STOP if self._emergency else None

    def _situation(self, fault: Reason | None) -> Situation:
        person, place, settings = self.inputs.person, self.inputs.robot[:2], self.settings
        down = self.inputs.postures.restriction() is not None
        if fault or down or self._gate.mode is not Mode.PARKED:
            self._creep = None
        if fault:
            return Situation(person.t, fault=True)
        self._creep = self._creep or CreepWatch(person)
        distance = math.dist(person.position, place)
        nearby = distance < settings.halt_distance
        return Situation(
            person.t,
            person.position,
            alert=self._alert() is not None,
            halt=down or (person.state == LegState.SIT_STAND and nearby),
            walking=person.state == LegState.WALKING
            and person.probabilities[LegState.WALKING] >= settings.min_confidence,
            crept_away=self._creep.crept_away(person, place, settings.creep_distance)
            and distance > settings.desired_distance,
            arrived=self._pursuit is not None and self._pursuit.arrived,
        )

    def _drive(self, now: float, mode: Mode) -> Command:
        inputs, walking = self.inputs, mode is Mode.FOLLOWING
        pursuit = self._pursuit = self._pursuit or Pursuit(inputs.person, inputs.robot, self.trail)
        if self._person_is_new:
            pursuit.step(inputs, walking, self.settings)
        pursuit.coast(now - inputs.person.t + inputs.person.age, self.settings)
        self._person_is_new, self._last_drive = False, now
        v, w = pursuit.command.v, pursuit.command.w
        moving = Reason.FOLLOWING if walking else Reason.APPROACHING
        return Command(mode, pursuit.hindrance if v == 0 and pursuit.hindrance else moving, v, w)

    def _notice_time(self, now: float) -> None:
        if now < self._now:
            self.forget()
        self._now = now
