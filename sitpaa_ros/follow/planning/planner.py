"""The planner: it keeps up with where the person is, and follows them or gives way."""

from __future__ import annotations

import math

from sitpaa_ros.follow.hazards import hazards, least_distance
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import Hazards
from sitpaa_ros.follow.planning.giving_way import GivingWay
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.pursuit import Pursuit
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings

_BEHIND = 0.7  # m beyond the gap; a shuffle or a doorway accounts for less
_LONGEST_SHADOW = 10.0  # s for which ranges may be too long with the person near
_IDLE_PERIOD = 1.0  # s between routes while it stands, which only serve to tell the gap


class Planner:
    def __init__(self) -> None:
        self.guide = Guide()
        self.giving_way = GivingWay(self.guide)
        self.pursuit: Pursuit | None = None  # None unless the gate is open
        self.route: Route | None = None
        self.gap = math.nan  # m to the person, along the way there
        self.setback: Reason | None = None  # why it cannot do its job
        self.has_seen, self._in_range = False, -math.inf
        self._planned, self._was_blocked = -math.inf, False

    @property
    def gives_way(self) -> bool:
        """That lasts until it has stopped reversing."""
        return bool(self.giving_way.step or (self.pursuit and self.pursuit.command.v < 0))

    @property
    def moot_reasons(self) -> set[Reason]:
        """Those that are no reason to stand still, for what it is doing now."""
        moot = set()
        if self.guide.whereabouts:  # behind walls the track jumps, and is not followed
            moot.add(Reason.POSITION_JUMP)
        if self.giving_way.step:  # halting steps look like sitting down, and it only moves away
            moot.add(Reason.PERSON_SIT_STAND)
        return moot

    def see(
        self, inputs: Inputs, settings: FollowerSettings, *, walks: bool, trusted: bool
    ) -> None:
        """Take each round. Unless it is `trusted`, it starts nothing."""
        guide, person = self.guide, inputs.people.wearer
        guide.see(inputs, walks=walks)
        self.has_seen = True
        if trusted:
            self.giving_way.see(inputs, settings, walks=walks)
        usual = max(settings.desired_distance, least_distance(inputs.people, settings))
        if guide.range < usual + 2 * _BEHIND:
            self._in_range = person.t
        if self.pursuit:
            return
        if not guide.whereabouts:
            self.route, self.gap = None, math.dist(inputs.robot[:2], person.position)
        elif person.t - self._planned > _IDLE_PERIOD:
            self._plan(inputs, settings)
        self.setback = None
        is_far = self.gap > usual + _BEHIND or person.t - self._in_range > _LONGEST_SHADOW
        if is_far and (guide.wake.has_driven or self._was_blocked):
            self.setback = Reason.BLOCKED if self._was_blocked else Reason.LEFT_BEHIND
        if self.giving_way.is_cornered:
            self.setback = Reason.BLOCKED

    def set_off(self, inputs: Inputs, *, resumes: bool) -> Pursuit:
        self.guide.set_off(inputs, anew=not (resumes or self.giving_way.step))
        self.pursuit = Pursuit(inputs, self.guide)
        return self.pursuit

    def step(
        self, inputs: Inputs, known: Hazards, settings: FollowerSettings, *, walking: bool
    ) -> None:
        pursuit, route = self.pursuit, self._plan(inputs, settings)
        assert pursuit
        if self.giving_way.step:
            pursuit.give_way(self.giving_way.step, inputs, known, settings)
        else:
            pursuit.follow(route, inputs, known, walking, settings)
        self._was_blocked = pursuit.is_blocked
        self.setback = Reason.BLOCKED if pursuit.is_blocked or self.giving_way.is_cornered else None
        if self.guide.trail.is_broken or self.guide.blind_corner.is_ahead:
            self.setback = Reason.LEFT_BEHIND

    def hazards(self, inputs: Inputs, settings: FollowerSettings) -> Hazards:
        situation = self.guide.situation._replace(giving_way=self.giving_way.step is not None)
        return hazards(inputs, situation, settings)

    def rest(self) -> None:
        if self.pursuit and self.pursuit.is_over and not self.setback:
            self.guide.arrive()
        self.pursuit = None

    def _plan(self, inputs: Inputs, settings: FollowerSettings) -> Route:
        route = self.route = self.guide.route(inputs, settings)
        self.gap, self._planned = route.gap, inputs.people.wearer.t
        return route
