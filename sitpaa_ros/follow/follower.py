"""The follower: supervisor, gate, planner and limiter, and which input makes them run."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from sitpaa_ros.follow.alarm import FallAlarm
from sitpaa_ros.follow.gate import Gate
from sitpaa_ros.follow.hazards import hazards
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import Room, room_ahead, safe_speed
from sitpaa_ros.follow.pursuit import Pursuit, SideProbe
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.stops import EmergencyStops
from sitpaa_ros.follow.supervisor import Event, Supervisor, top
from sitpaa_ros.follow.trail import Trail
from sitpaa_ros.geometry import Odometry
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting

TICK = 0.1  # s between checks of the inputs' ages
_FROZEN_TICKS = 3
_TRAIL_LIFE = 10.0  # s for which a trail still helps after the robot has stopped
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
        self.inputs, self.trail = Inputs(), Trail()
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
        self._gate, self._probe = Gate(), SideProbe()
        self._pursuit: Pursuit | None = None
        self._last_drive = -math.inf
        self.trail.crumbs.clear()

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
        events = list(self.inputs.events(now, self.settings))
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
        self._now, people, settings = now, self.inputs.people, self.settings
        if event := self._supervisor.veto(self.events(now)):
            self._gate.shut(people, event.reason, settings)
        else:
            arrived = plans and self._pursuit is not None and self._pursuit.arrived
            event = Event(self._gate.step(people, self.inputs.robot[:2], settings, arrived=arrived))
        mode = event.reason.mode
        assert mode is not None
        if mode.may_move:
            self.command = self._drive(now, mode, event, plans)
        else:
            self._pursuit = None
            if mode is Mode.DISABLED or now - self._last_drive > _TRAIL_LIFE:
                self.trail.crumbs.clear()
            self.command = Command(mode, event.reason, detail=event.detail)
        self._decided(now, answers)

    def _drive(self, now: float, mode: Mode, moving: Event, plans: bool) -> Command:
        inputs, settings, self._last_drive = self.inputs, self.settings, now
        self._pursuit = self._pursuit or Pursuit(
            inputs.people.wearer, inputs.robot, self.trail, self._probe
        )
        pursuit, command = self._pursuit, self._pursuit.command
        known, pose = hazards(inputs, settings), inputs.pose(now, settings)

        def room() -> Room:
            return room_ahead(known, pose, command.v, command.w, settings)

        if plans:
            if self._gate.sees_a_walk(inputs.people.wearer.t):
                pursuit.head_for(inputs.people.wearer.position)
            pursuit.step(inputs.people, inputs.robot, room(), mode is Mode.FOLLOWING, settings)
        metres, ended_by = room()
        command.limit(safe_speed(metres, settings))
        brakes = pursuit.hindrance, ended_by if metres < _NO_ROOM else None
        why = top(Event(reason) for reason in brakes if reason and command.v == 0) or moving
        return Command(mode, why.reason, command.v, command.w)
