"""The gate: the robot sets off only because its person walks, and then finishes the job.

PARKED --walks--> FOLLOWING <--walks / stops--> APPROACHING --arrives--> PARKED
    \\--creeps away, cannot pass, or a hold ends----^
"""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from sitpaa_ros.follow.creep import CreepWatch
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.person import LegState, Person, Point
from sitpaa_ros.tracking.people import People

_TO_START = 0.09  # s of walking: two rounds, so that a state that flickers starts nothing
_FIRST_STEP = 0.15  # m covered meanwhile, as one lunge at a shelf looks like the start of a walk
_STRIDE, _STRIDE_TIME = 0.36, 1.25  # or m within s, if a second sensor sees them
_TO_STOP = 0.25  # s without walking, before the goal is fixed
_TO_PARK = 1.5  # s without walking: people slow down that long in a tight corner
_PROGRESS, _PROGRESS_TIME = 0.22, 1.95  # m within s
_LEAP = 0.35  # m in one round: a fall or a change of hypothesis, and no progress
_UNSEEN_STRIDES = 6.0  # s in a corner, where they walk across the line of sight
_COOL_DOWN = 0.5  # s after a fault or a halt: stop quickly, resume slowly
# The job outlasts any other short hold, as walls and bodies cause those all the time.
_FINAL = Reason.FALL_SUSPECTED, Reason.HANDLED, Reason.TOO_FAR, Reason.LEFT_BEHIND
_LONGEST_INTERRUPTION = 8.0  # s
_WHY_PARKED: dict[int, Reason] = {
    LegState.STOPPED: Reason.PERSON_STOPPED,
    LegState.WALKING: Reason.CONFIRMING_WALK,
    LegState.LINGERING: Reason.PERSON_LINGERING,
    LegState.SIT_STAND: Reason.PERSON_SIT_STAND,
}


class Job(NamedTuple):
    """What the planner says of it."""

    is_over: bool
    in_the_way: bool  # the person has come up to the robot, and cannot pass


class Gate:
    """Its times are the stamps of the rounds, so that a tick between two changes nothing."""

    def __init__(self) -> None:
        self._mode = Mode.PARKED
        self._walk_start: Person | None = None
        self._places: deque[Person] = deque(maxlen=200)
        self._creep: CreepWatch | None = None
        self._veto: Reason | None = None
        self.resumes, self._resumes_until = False, -math.inf
        self._last_walk = self._last_stop = self._last_on_foot = -math.inf

    def sees_a_walk(self, t: float) -> bool:
        """Tell whether the person walked in the round of this stamp."""
        return self._last_walk == t

    def shut(self, people: People, veto: Reason, settings: FollowerSettings) -> None:
        # The radar draws a suspicion out itself, so its cool-down runs from its start.
        drawn_out = veto is self._veto is Reason.FALL_SUSPECTED
        if self._mode.may_move or (veto.mode is Mode.HOLDING and not drawn_out):
            self._last_stop = people.wearer.t
        passes = veto is Reason.PERSON_SIT_STAND or (
            veto.mode is Mode.HOLDING and veto not in _FINAL
        )
        if not passes:
            self._resumes_until = -math.inf
        elif self._mode.may_move:
            self._resumes_until = people.wearer.t + _LONGEST_INTERRUPTION
        self._note_walk(people, settings)
        self._mode, self._veto = Mode.PARKED, veto
        self._creep = self._creep if passes else None

    def step(self, people: People, robot: Point, job: Job, settings: FollowerSettings) -> Reason:
        self._note_walk(people, settings)
        self._mode, self._veto = self._next(people, robot, job, settings), None
        if self._mode.may_move:
            self.resumes = people.wearer.t < self._resumes_until
            self._creep, self._resumes_until = None, -math.inf
            return Reason[self._mode.name]
        strideless = people.wearer.state == LegState.WALKING and not people.on_foot
        return Reason.NO_STRIDES if strideless else _WHY_PARKED[people.wearer.state]

    def _note_walk(self, people: People, settings: FollowerSettings) -> None:
        person = people.wearer
        walking = (
            person.state == LegState.WALKING
            and person.probabilities[LegState.WALKING] >= settings.min_confidence
        )
        self._walk_start = (self._walk_start or person) if walking else None
        while self._places and person.t - self._places[0].t > _PROGRESS_TIME:
            self._places.popleft()
        if self._places and math.dist(self._places[-1].position, person.position) > _LEAP:
            self._places.clear()
        self._places.append(person)
        # Who slows down in a corner is hard to tell from who lingers, but still gets somewhere.
        progress = math.dist(self._places[0].position, person.position)
        goes_on = self._mode is Mode.FOLLOWING and person.state == LegState.LINGERING
        self._last_on_foot = person.t if people.on_foot else self._last_on_foot
        patience = _UNSEEN_STRIDES if self._mode.may_move else 0.0
        if person.t - self._last_on_foot <= patience and (
            walking or (goes_on and progress > _PROGRESS)
        ):
            self._last_walk = person.t

    def _next(self, people: People, robot: Point, job: Job, settings: FollowerSettings) -> Mode:
        t = people.wearer.t
        if t - self._last_stop < _COOL_DOWN:
            return Mode.PARKED
        if self._walks(people):
            return Mode.FOLLOWING
        if self._mode is Mode.FOLLOWING:
            return Mode.FOLLOWING if t - self._last_walk < _TO_STOP else Mode.APPROACHING
        if self._mode is Mode.APPROACHING:
            return (
                Mode.PARKED if job.is_over and t - self._last_walk > _TO_PARK else Mode.APPROACHING
            )
        if t < self._resumes_until or job.in_the_way:
            return Mode.APPROACHING
        self._creep = self._creep or CreepWatch(people.wearer)
        return Mode.APPROACHING if self._creep.crept_away(people, robot, settings) else Mode.PARKED

    def _walks(self, people: People) -> bool:
        person, start = people.wearer, self._walk_start
        if start is None or self._last_walk != person.t or person.t - start.t < _TO_START:
            return False
        earlier = next(one for one in self._places if person.t - one.t < _STRIDE_TIME)
        return (
            self._mode.may_move
            or math.dist(person.position, start.position) >= _FIRST_STEP
            or (people.unwitnessed == 0 and math.dist(person.position, earlier.position) >= _STRIDE)
        )
