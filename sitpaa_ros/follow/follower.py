"""The follower: supervisor, gate, planner and limiter, and which input makes them run."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from sitpaa_ros.follow.alarm import FallAlarm
from sitpaa_ros.follow.gate import Gate, Job
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import room_ahead, safe_speed, safe_turn_rate
from sitpaa_ros.follow.planning.planner import Planner
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.stops import EmergencyStops
from sitpaa_ros.follow.supervisor import Event, Supervisor, top
from sitpaa_ros.geometry import Odometry
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting

TICK = 0.1  # s between checks of the inputs' ages
_FROZEN_TICKS = 3
_NO_ROOM = 0.06  # m


class Command(NamedTuple):
    mode: Mode
    reason: Reason
    v: float = 0.0
    w: float = 0.0
    detail: str = ""

    @property
    def explanation(self) -> str:
        return Event(self.reason, self.detail).explanation


class Follower:
    """Give it each input as it comes, and call `tick` every `TICK`.

    `now` is always the caller's clock; every sample has a time of its own. After each decision it
    calls `decided` with that time, and with whether the decision answers a round of ranges.
    """

    def __init__(
        self,
        settings: FollowerSettings,
        decided: Callable[[float, bool], None] = lambda _now, _answers: None,
    ) -> None:
        self.settings, self._decided = settings, decided
        self.command = Command(Mode.DISABLED, Reason.DISABLED)
        self.inputs = Inputs()
        self.alarm, self.stops = FallAlarm(), EmergencyStops()
        self.manual_mismatch = ""  # names a publisher on cmd_vel_manual that cannot be heard
        self.base_obeys = True  # in a replay, only where the recorded follower drove too
        self._supervisor = Supervisor()
        self._now = self._last_tick = -math.inf
        self._frozen_ticks = 0
        self.forget()

    def forget(self) -> None:
        """Stop and drop all that was measured, as when the clock goes back. Latches stay."""
        had_scanner, self.inputs = self.inputs.has_scanner, Inputs()
        self.inputs.has_scanner = had_scanner
        self._gate, self.planner = Gate(), Planner()
        self._out_of_range = False

    @property
    def setback(self) -> Reason | None:
        """Why it cannot keep up with its person, whatever else holds it just now."""
        return Reason.LEFT_BEHIND if self._out_of_range else self.planner.setback

    def enable(self, now: float) -> Event | None:
        """Return why it refuses, or None once it is enabled."""
        self.vouch(now)
        refusal = top(one for one in self.events(now) if one.reason.mode is not Mode.PARKED)
        if refusal is None:
            self.assume_enabled()
        self._decide(now)
        return refusal

    def vouch(self, now: float) -> None:
        """Whoever enables the robot has looked at it, so what only they can rule out is dropped."""
        if not (self._supervisor.is_enabled or self.alarm.raised or self.stops.pressed(now)):
            self.inputs.drop_silent_sensors(now)
        self.inputs.wheels.frozen = False

    def assume_enabled(self) -> None:
        """Skip the checks: replay and benchmarks ask what an enabled follower would send."""
        self._supervisor.enable()

    def disable(self, now: float, reason: Reason = Reason.DISABLED) -> None:
        self._supervisor.disable(Event(reason))
        self._decide(now)

    def hear_stop(self, now: float, topic: str, pressed: bool) -> None:
        self.stops.hear(now, topic, pressed)
        self._decide(now)

    def add_odometry(self, now: float, odometry: Odometry) -> None:
        if self.inputs.add_odometry(now, odometry):
            self.inputs.wheels.see(odometry, self.command.v, self.command.w, obeys=self.base_obeys)

    def add_people(self, now: float, people: People) -> None:
        is_new = self.inputs.add_people(now, people, self.settings)
        self._decide(now, plans=is_new, answers=True)

    def add_scan(self, now: float, scan: Scan) -> None:
        self.inputs.add_scan(now, scan, self.settings)
        self._decide(now)

    def add_radar(self, now: float, report: RadarReport) -> None:
        self.alarm.see(report.spots)  # whatever its stamp: a late fall is still a fall
        self.inputs.add_radar(now, report)
        self._decide(now)

    def add_acoustic(self, now: float, t: float, sighting: Sighting) -> None:
        place = self.inputs.people.wearer.position
        self.inputs.postures.add("acoustic", min(t, now), sighting, place)

    def tick(self, now: float) -> None:
        self._frozen_ticks = self._frozen_ticks + 1 if now == self._last_tick else 0
        self._last_tick = now
        if self._frozen_ticks >= _FROZEN_TICKS:
            self.forget()  # no input ages while the clock stands still
        self._decide(now)

    def events(self, now: float) -> list[Event]:
        """Return every reason to stand still that holds at this moment, whatever the legs do."""
        moot = self.planner.moot_reasons
        events = [one for one in self.inputs.events(now, self.settings) if one.reason not in moot]
        if self._out_of_range:
            events.append(Event(Reason.LEFT_BEHIND, "beyond max_distance"))
        if self.alarm.raised:
            events.append(Event(Reason.FALL))
        if pressed := self.stops.pressed(now):
            events.append(Event(Reason.EMERGENCY_STOP, ", ".join(pressed)))
        if self.manual_mismatch:
            events.append(Event(Reason.MANUAL_MISMATCH, self.manual_mismatch))
        return events

    def _decide(self, now: float, *, plans: bool = False, answers: bool = False) -> None:
        if now < self._now:
            self.forget()
        self._now, inputs, settings = now, self.inputs, self.settings
        people, robot, planner = inputs.people, inputs.robot[:2], self.planner
        if math.isfinite(distance := math.dist(people.wearer.position, robot)):
            self._out_of_range = planner.guide.wake.has_driven and distance > settings.max_distance
        if event := (veto := self._supervisor.veto(self.events(now))):
            self._gate.shut(people, event.reason, settings)
        else:
            is_over = plans and planner.pursuit is not None and planner.pursuit.is_over
            job = Job(is_over, in_the_way=planner.giving_way.step is not None)
            event = Event(self._gate.step(people, robot, job, settings))
        mode = event.reason.mode
        assert mode is not None
        if not mode.may_move:
            planner.rest()
        if mode is Mode.DISABLED or event.reason is Reason.HANDLED:
            self._start_afresh()
        elif plans:
            walks = self._gate.sees_a_walk(people.wearer.t)
            planner.see(inputs, settings, walks=walks, trusted=mode is not Mode.HOLDING)
        if mode.may_move:
            self.command = self._drive(now, mode, event, plans)
        else:
            setback = None if veto else planner.setback
            self.command = Command(mode, setback or event.reason, detail=event.detail)
        self._decided(now, answers)

    def _start_afresh(self) -> None:
        """Someone may take the robot anywhere, so its trail and its wake are void."""
        if self.planner.has_seen:
            self.planner, self._out_of_range = Planner(), False
        self.planner.gap = math.dist(self.inputs.people.wearer.position, self.inputs.robot[:2])

    def _drive(self, now: float, mode: Mode, moving: Event, plans: bool) -> Command:
        inputs, settings, planner = self.inputs, self.settings, self.planner
        pursuit = planner.pursuit or planner.set_off(inputs, resumes=self._gate.resumes)
        command = pursuit.command
        known, pose = planner.hazards(inputs, settings), inputs.pose(now, settings)
        if plans:
            planner.step(inputs, known, settings, walking=mode is Mode.FOLLOWING)
        metres, ended_by = room_ahead(known, pose, command.arc, settings)
        command.limit(
            safe_speed(metres, settings), safe_turn_rate(known, pose, command.w, settings)
        )
        brakes = pursuit.hindrance, ended_by if metres < _NO_ROOM else None
        why = top(Event(reason) for reason in brakes if reason and command.v == 0) or moving
        reason = Reason.GIVING_WAY if planner.gives_way else planner.setback or why.reason
        return Command(mode, reason, command.v, command.w)
