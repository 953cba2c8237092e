"""Every contact between the robot and a person, and whether braking would have avoided it."""

from __future__ import annotations

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.follow.metrics import AT_REST
from sitpaa_ros.body import BONES
from sitpaa_ros.geometry import Array, Pose, wrap
from sitpaa_ros.radar.mount import HALF_VIEW, Mount
from sitpaa_ros.sim.base import DELAY, braking
from sitpaa_ros.sim.walker import Track
from sitpaa_ros.sim.world import STEP, World

_FLESH, _ROBOT_HEIGHT = 0.08, 0.9  # m
_BODY_REACH = 1.5  # m from the pelvis to any part
_HINDSIGHT = 2.0  # s
_SAME_CONTACT = 1.0  # s; touches nearer in time than this are one contact
_VELOCITY_WINDOW = 0.2  # s; it is part of a step, so that a change of course shows at once
_NEAR_MISS, _NEAR_MISS_TIME = 0.1, 0.5  # m and s; a course that misses by less is a warning too
_FALL_TIME = 2.0  # s, at most
_FEWEST_BEAMS = 2  # one alone cannot be told from a mixed pixel
_PUSH = 0.1  # m
_EVERY = 5  # steps; the sensors look at 10 Hz


class Verdict(Enum):
    AVOIDABLE = "avoidable"
    PUSHED_ON = "pushed on"  # the touch was not its doing, but then it drove on into them
    TOO_LATE = "too late to brake"
    UNSEEN = "never in view"
    WALKED_INTO_IT = "walked into it"
    FELL_INTO_IT = "fell into it"


class Contact(NamedTuple):
    t: float
    person: int  # 0 is the wearer
    speed: float  # m/s, of the robot
    verdict: Verdict
    warning: float  # s from first sight to the contact; NaN where that plays no part


def contacts(world: World, tracks: list[Track]) -> list[Contact]:
    inquest = _Inquest(world, tracks)
    found = [
        inquest.judge(who, steps) for who in range(len(tracks)) for steps in inquest.touches(who)
    ]
    return sorted(found, key=lambda contact: contact.t)


def _steps(seconds: float) -> int:
    return round(seconds / STEP)


def _parts(joints: Array) -> Array:
    """Return the joints and the middle of each bone."""
    return np.concatenate([joints, joints[..., BONES, :].mean(axis=-2)], axis=-2)


class _Inquest:
    def __init__(self, world: World, tracks: list[Track]) -> None:
        self._world, self._tracks, self._history = world, tracks, world.history
        self._poses = np.array(world.history.robot)
        self._reach = world.robot.radius + _FLESH

    def touches(self, who: int) -> list[Array]:
        """Return the steps of each contact with one person."""
        track, places = self._tracks[who], self._poses[:, :2]
        apart = np.linalg.norm(track.places - places, axis=1)
        near = np.flatnonzero(apart < self._reach + _BODY_REACH)
        steps = near[self._touching(_parts(track.joints[near]), places[near]).any(axis=1)]
        breaks = np.flatnonzero(np.diff(steps) > _steps(_SAME_CONTACT)) + 1
        return np.split(steps, breaks) if len(steps) else []

    def judge(self, who: int, steps: Array) -> Contact:
        onset, sight = int(steps[0]), None
        closing = self._closing_speeds(who, steps)
        if closing[0] <= AT_REST:
            fell = self._tracks[who].labels[onset] in ("fall", "lying")
            verdict = Verdict.FELL_INTO_IT if fell else Verdict.WALKED_INTO_IT
        elif (sight := self._first_sight(who, onset)) is None:
            verdict = Verdict.UNSEEN
        elif self._touched_in_spite_of_braking(who, sight, onset):
            verdict = Verdict.TOO_LATE
        else:
            verdict = Verdict.AVOIDABLE
        # Someone's bump must not excuse whatever the robot does to them next.
        could_have_stopped = steps > onset + len(self._braked(onset))
        pushed = STEP * closing[could_have_stopped].clip(0).sum()
        if pushed > _PUSH and verdict is not Verdict.AVOIDABLE and self._in_view(who, onset):
            verdict = Verdict.PUSHED_ON
        warning = math.nan if sight is None else (onset - sight) * STEP
        return Contact(
            self._history.times[onset], who, self._history.speeds[onset], verdict, warning
        )

    def _touching(self, parts: Array, places: Array) -> Array:
        apart = np.linalg.norm(parts[..., :2] - places[:, None], axis=-1)
        return (apart <= self._reach) & (parts[..., 2] < _ROBOT_HEIGHT)

    def _closing_speeds(self, who: int, steps: Array) -> Array:
        """Return how fast the robot drives towards whatever it touches."""
        parts, poses = _parts(self._tracks[who].joints[steps]), self._poses[steps]
        offsets = parts[..., :2] - poses[:, None, :2]
        bearings = np.arctan2(offsets[..., 1], offsets[..., 0]) - poses[:, 2:]
        closing = np.array(self._history.speeds)[steps, None] * np.cos(bearings)
        return np.where(self._touching(parts, poses[:, :2]), closing, -math.inf).max(axis=1)

    def _first_sight(self, who: int, onset: int) -> int | None:
        earliest = max(onset - _steps(_HINDSIGHT), onset % _EVERY)
        for step in range(earliest, onset + 1, _EVERY):
            if self._on_course(who, step, onset) and self._in_view(who, step):
                return step
        return None

    def _on_course(self, who: int, step: int, onset: int) -> bool:
        """Tell whether they, going on as they move, reach the path that the robot then drove."""
        track, earlier = self._tracks[who], max(step - _steps(_VELOCITY_WINDOW), 0)
        parts = _parts(track.joints[step])
        velocities = (parts - _parts(track.joints[earlier]))[:, :2] / _VELOCITY_WINDOW
        if track.labels[step] != "fall":  # limbs swing to and fro, but a fall carries on
            parts, velocities = parts[parts[:, 2] < _ROBOT_HEIGHT], velocities[:1]
        steps = np.arange(step, onset + 1)
        expected = parts[:, :2] + STEP * (steps - step)[:, None, None] * velocities
        apart = np.linalg.norm(expected[:, :, None] - self._poses[steps, :2], axis=-1).min(axis=1)
        # Someone who walks ahead of the robot is on its path, but is gone when it gets there.
        together = np.abs(steps[:, None] - steps) <= _steps(_NEAR_MISS_TIME)
        return bool((together & (apart <= self._reach + _NEAR_MISS)).any())

    def _in_view(self, who: int, step: int) -> bool:
        """A frozen sensor counts as seeing: the robot should not drive on with one."""
        world, pose = self._world, self._history.robot[step]
        if who == 0:
            return True
        bodies = np.array([track.joints[step] for track in self._tracks])
        if world.scenario.radar:
            radar, (x, y) = pose.compose(Mount.of(world.robot.radar).place), bodies[who, 0, :2]
            bearing = wrap(math.atan2(y - radar.y, x - radar.x) - radar.yaw)
            if abs(bearing) < HALF_VIEW and not world.room.hides(radar.x, radar.y, x, y):
                return True
        if not world.scenario.scan:
            return False
        t, others = self._history.times[step], np.arange(len(bodies)) != who
        with_them = world.laser.true_ranges(t, pose, bodies, world.girths)
        without = world.laser.true_ranges(t, pose, bodies[others], world.girths[others])
        return bool(np.count_nonzero(with_them < without) >= _FEWEST_BEAMS)

    def _braked(self, step: int) -> list[Pose]:
        """Return the robot's poses from this step until rest, had it commanded zero then."""
        history = self._history
        acts = min(step + _steps(DELAY), len(history.robot) - 1)
        rest = braking(history.robot[acts], history.speeds[acts], history.turn_rates[acts], STEP)
        return history.robot[step : acts + 1] + rest

    def _touched_in_spite_of_braking(self, who: int, sight: int, onset: int) -> bool:
        track, places = self._tracks[who], np.array(self._braked(sight))[:, :2]
        # A walker would go round a robot that had stopped, but a fall runs its course.
        falling = np.count_nonzero(track.labels[onset : onset + _steps(_FALL_TIME)] == "fall")
        last = max(onset + falling * (track.labels[onset] == "fall"), sight + len(places))
        joints = track.joints[sight : last + 1]
        places = places[np.minimum(np.arange(len(joints)), len(places) - 1)]
        return bool(self._touching(_parts(joints), places).any())
