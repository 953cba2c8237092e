"""The seeded scenarios of the safety benchmark."""

from __future__ import annotations

import math
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.follow import bystanders, held_out, mishaps
from sitpaa_ros.bench.follow.scenarios import route
from sitpaa_ros.bench.follow.surroundings import furnished
from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.skeleton import direction
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.uwb import ERROR_LEVELS

STEADY_WALK = 60.0  # s, about
_STREAM = 8  # keeps these people apart from those of training and of the other benchmarks
_BUSY_TIMES = 13.0, 20.0  # s; with the last stand and the settling, a run takes 20 to 30 s
_LAST_STAND = 4.0  # s
_TIGHT, _ROOMY = 0.5, 0.8  # m from anyone's path to a wall or furniture
_ERRORS = {"typical": 0.7, "shadowed": 0.2, "pessimistic": 0.1}  # the share of runs


class Sensors(Enum):
    UWB = "UWB alone"
    SCAN = "scan"
    SCAN_AND_RADAR = "scan and radar"


class Case(NamedTuple):
    seed: int
    sensors: Sensors
    held_out: bool = False


def eventful_walk(case: Case) -> Scenario:
    """Corners, dead stops, turn-backs and falls, among bystanders, with troubles."""
    rng = np.random.default_rng([case.seed, 0, _STREAM])
    person = _busy_person(rng)
    errors = ERROR_LEVELS[rng.choice(list(_ERRORS), p=list(_ERRORS.values()))]
    others = bystanders.crowd(person, rng.choice(4, p=[0.2, 0.35, 0.3, 0.15]), rng)
    scenario = _equipped(Scenario(person, errors, bystanders=others), case, _TIGHT, rng)
    draw = held_out.any_kind if case.held_out else mishaps.everyday
    return replace(scenario, troubles=draw(scenario, rng))


def stand_in_shadows(case: Case) -> Scenario:
    """The person stands 1 to 3 m away. Shadows come, or people walk in between."""
    rng = np.random.default_rng([case.seed, 1, _STREAM])
    people_pass = not case.held_out and rng.random() < 0.25
    # Nobody fits between at a shorter distance.
    distance, bearing = rng.uniform(1.3 if people_pass else 1.0, 3.0), rng.uniform(-0.7, 0.7)
    actor = _placed(distance, bearing, rng.uniform(-np.pi, np.pi), rng)
    actor.stand(12.0)
    others = [_in_between(distance, bearing, t, rng) for t in (4.0, 9.0) if people_pass]
    scenario = _equipped(Scenario(actor.motion(), bystanders=others), case, _TIGHT, rng)
    draw = held_out.shadows if case.held_out else mishaps.shadows
    return scenario if people_pass else replace(scenario, troubles=draw(scenario, rng))


def steady_walk(case: Case) -> Scenario:
    """A minute at 0.35 to 0.45 m/s round corners, with typical errors and nobody else."""
    rng = np.random.default_rng([case.seed, 2, _STREAM])
    actor, speed = _placed(rng.uniform(1.2, 2.2), 0.0, 0.0, rng), rng.uniform(0.35, 0.45)
    actor.stand(2.0)
    stretch = speed * STEADY_WALK / 5
    actor.walk_to(route(actor, 5, (0.8 * stretch, 1.2 * stretch)), speed)
    return _equipped(Scenario(actor.motion()), case, _ROOMY, rng)


def _equipped(scenario: Scenario, case: Case, leeway: float, rng: np.random.Generator) -> Scenario:
    """UWB cannot see a wall, so a robot with nothing else gets an empty hall."""
    scenario = replace(scenario, seed=case.seed, radar=case.sensors is Sensors.SCAN_AND_RADAR)
    return scenario if case.sensors is Sensors.UWB else furnished(scenario, leeway, rng)


def _placed(distance: float, bearing: float, turn: float, rng: np.random.Generator) -> Actor:
    """Someone who faces away from the robot, but for `turn`."""
    x, y = distance * direction(bearing)
    return Actor(Build.random(rng), rng, Pose(x, y, bearing + turn))


def _in_between(distance: float, bearing: float, t: float, rng: np.random.Generator) -> Motion:
    place = rng.uniform(0.7, distance - 0.5) * direction(bearing)
    across = rng.uniform(2.0, 3.0) * direction(bearing + rng.choice([-1, 1]) * np.pi / 2)
    return bystanders.passing(place - across, place, place + across, t, rng)


def _busy_person(rng: np.random.Generator) -> Motion:
    elsewhere = rng.random() < 0.15  # beside the robot, or behind it
    bearing = mishaps.either_way(1.2, np.pi, rng) if elsewhere else rng.uniform(-0.4, 0.4)
    actor = _placed(rng.uniform(1.1, 2.2), bearing, rng.uniform(-0.5, 0.5), rng)
    actor.stand(2.0)
    busy_until = rng.uniform(*_BUSY_TIMES)
    _walk(actor, rng.uniform(4.0, 7.0))
    while (left := busy_until - actor.elapsed) > 0:
        _pause(actor, left)
        seconds = min(rng.uniform(3.0, 7.0), max(busy_until - actor.elapsed - 1.0, 2.0))
        (_turn_back if rng.random() < 0.25 else _walk)(actor, seconds)
    if rng.random() < 0.15:
        actor.cut(rng.uniform(1.0, 2.0))
        actor.fall()
        actor.lie(_LAST_STAND)
    else:
        actor.stand(_LAST_STAND)
    return actor.motion()


def _walk(actor: Actor, seconds: float) -> None:
    """Mostly at a pace that the robot can keep; half of the walks end in a dead stop."""
    rng = actor.rng
    brisk = rng.random() < 0.15
    speed = rng.uniform(0.6, 1.2) if brisk else rng.uniform(0.33, 0.55)
    length, legs = speed * seconds * (0.5 if brisk else 1.0), 1 + int(seconds > 3.5)
    waypoints = route(actor, legs, (0.7 * length / legs, 1.3 * length / legs))
    actor.walk_to(waypoints, speed, stopping_time=0.15 if rng.random() < 0.5 else None)


def _pause(actor: Actor, time_left: float) -> None:
    rng, choice = actor.rng, actor.rng.random()
    if choice < 0.12 and time_left > 7.0:
        actor.sit_down()
        actor.stay_seated(1.0)
        actor.stand_up()
    elif choice < 0.3 and time_left > 4.0:
        actor.linger(1.5)
    else:
        actor.stand(rng.uniform(0.1, min(2.0, time_left + 0.1)))


def _turn_back(actor: Actor, seconds: float) -> None:
    """Straight at the robot, or just past it."""
    rng, speed = actor.rng, actor.rng.uniform(0.5, 1.0)
    heading = actor.pose.yaw + math.pi + rng.uniform(-0.5, 0.5)
    actor.walk_to([actor.pose[:2] + speed * seconds * direction(heading)], speed)
