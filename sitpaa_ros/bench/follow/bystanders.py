"""Other people, timed to meet the wearer and the robot that follows them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.skeleton import direction

_SPEEDS = 0.8, 1.3  # m/s
_GETTING_GOING = 0.5  # s that a start from rest costs
_OUT_OF_THE_WAY = 1.0  # m from the wearer's path
_ELBOW_ROOM = 0.45  # m between two people's pelvises


def crossing(person: Motion, t: float, rng: np.random.Generator) -> Motion:
    """Someone who crosses the person's path at `t`, behind them or ahead of them."""
    place, across = _across(person, t, rng.uniform(-2.0, -0.5) if rng.random() < 0.7 else 0.9, rng)
    return passing(_aside(person, place, across), place, _aside(person, place, -across), t, rng)


def stepping_in(person: Motion, t: float, rng: np.random.Generator) -> Motion:
    """Someone who stops dead in the robot's way at `t`, and goes on after a while."""
    place, across = _across(person, t, rng.uniform(-1.2, -0.6), rng)
    speed = rng.uniform(*_SPEEDS)
    other = _waiting(_aside(person, place, across), place, t, speed, rng)
    other.walk_to([place], speed, stopping_time=0.2)
    other.stand(rng.uniform(0.5, 3.0))
    other.walk_to([_aside(person, place, -across)], speed)
    return other.motion()


def overtaking(person: Motion, t: float, rng: np.random.Generator) -> Motion:
    """Someone who comes up from behind the robot, or the other way, and passes close by."""
    pose, side = _pose(person, t), rng.choice([-1, 1]) * rng.uniform(0.5, 0.9)
    place = np.array(pose.to_parent(-0.6, side))
    along = direction(pose.yaw + (0.0 if rng.random() < 0.7 else np.pi))
    return passing(_aside(person, place, -along), place, _aside(person, place, along), t, rng)


def standing(person: Motion, t: float, rng: np.random.Generator) -> Motion:
    """Someone who stands or shuffles just beside the path."""
    x, y = _pose(person, t).to_parent(0.0, rng.choice([-1, 1]) * rng.uniform(0.55, 1.0))
    other = Actor(Build.random(rng), rng, Pose(x, y, rng.uniform(-np.pi, np.pi)))
    other.stand(t)
    if rng.random() < 0.4:
        other.linger(5.0, radius=0.15)
    return other.motion()


def passing(start: Array, place: Array, end: Array, t: float, rng: np.random.Generator) -> Motion:
    """Someone who walks from `start` to `end`, and is at `place` on the way at about `t`."""
    speed = rng.uniform(*_SPEEDS)
    other = _waiting(start, place, t, speed, rng)
    other.walk_to([end], speed)
    return other.motion()


_KINDS: list[Callable[[Motion, float, np.random.Generator], Motion]] = [
    *(crossing, crossing),
    *(stepping_in, overtaking, standing),
]


def crowd(person: Motion, count: int, rng: np.random.Generator) -> list[Motion]:
    """Draw up to `count` bystanders. One who would walk through somebody is left out."""
    people = [person]
    walking = np.flatnonzero(person.labels == "walking") / person.fps
    for _ in range(count if len(walking) else 0):
        other = _KINDS[rng.integers(len(_KINDS))](person, rng.choice(walking), rng)
        clear_of_the_robot = np.hypot(*other.joint("pelvis")[0, :2]) > _OUT_OF_THE_WAY
        if clear_of_the_robot and all(_keep_apart(other, one) for one in people):
            people.append(other)
    return people[1:]


def _keep_apart(one: Motion, other: Motion) -> bool:
    times = np.arange(0.0, max(one.duration, other.duration), 0.1)
    here, there = (person.joint("pelvis")[person.frame(times), :2] for person in (one, other))
    return bool(np.linalg.norm(here - there, axis=1).min() > _ELBOW_ROOM)


def _pose(person: Motion, t: float) -> Pose:
    before, now = person.at(np.array([t - 1.0, t]))[:, 0, :2]
    return Pose(now[0], now[1], math.atan2(*(now - before)[::-1]))


def _across(
    person: Motion, t: float, ahead: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return a place on the person's line of travel, and a direction across it."""
    pose = _pose(person, t)
    across = pose.yaw + rng.choice([-1, 1]) * np.pi / 2 + rng.normal(0, 0.25)
    return np.array(pose.to_parent(ahead, 0.0)), direction(across)


def _aside(person: Motion, place: Array, towards: Array) -> Array:
    """Return somewhere in that direction at which waiting is in nobody's way."""
    way = np.vstack([[0.0, 0.0], person.joint("pelvis")[:, :2]])
    places = (place + length * towards for length in itertools.count(3))
    return next(one for one in places if np.linalg.norm(way - one, axis=1).min() > _OUT_OF_THE_WAY)


def _waiting(start: Array, place: Array, t: float, speed: float, rng: np.random.Generator) -> Actor:
    """Someone who has stood until it is time to leave, to be at `place` at `t`."""
    east, north = place - start
    other = Actor(Build.random(rng), rng, Pose(start[0], start[1], math.atan2(north, east)))
    other.stand(max(t - math.hypot(east, north) / speed - _GETTING_GOING, 0.1))
    return other
