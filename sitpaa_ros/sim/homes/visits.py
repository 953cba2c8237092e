"""Someone goes from room to room, and the robot starts just behind them."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose, wrap
from sitpaa_ros.sim.homes.floor import Floor
from sitpaa_ros.sim.homes.home import Home
from sitpaa_ros.sim.people import Actor, Build

_SPEEDS = 0.15, 1.2  # m/s
_LEAD = 1.2  # m that they start ahead of the robot
_SHORTEST_WALKS, _LONGEST_WALK = (4.0, 2.5), 16.0  # m between stops; the second in a small flat
_CATCHING_UP, _SPARE_TIME = 0.25, 15.0  # m/s and s; they wait long enough for a robot this slow
_TRIES = 200


def visit(home: Home, rng: np.random.Generator) -> tuple[Home, Motion]:
    """Two walks with a pause between them. The second often leads back past the robot."""
    first, second = _two_ways(home, rng)
    along = np.cumsum(np.linalg.norm(np.diff(first, axis=0, prepend=first[:1]), axis=1))
    lead = int(np.searchsorted(along, _LEAD))
    robot = Pose(first[0, 0], first[0, 1], _heading(first[0], first[lead]) + rng.normal(0, 0.2))
    first, second = (np.array([robot.to_child(*at) for at in way]) for way in (first, second))

    build = replace(Build.random(rng), speed=rng.uniform(*_SPEEDS))
    actor = Actor(
        build, rng, Pose(first[lead, 0], first[lead, 1], _heading(first[lead], first[lead + 1]))
    )
    actor.stand(3.0)
    actor.walk_to(first[lead + 1 :])
    (actor.linger if rng.random() < 0.5 else actor.stand)(rng.uniform(2.0, 12.0))
    actor.turn(wrap(_heading(second[0], second[1]) - actor.pose.yaw))
    actor.walk_to(second[1:])
    actor.stand(_SPARE_TIME + (along[-1] + _length(second)) / _CATCHING_UP)
    return home.seen_from(robot), actor.motion()


def _two_ways(home: Home, rng: np.random.Generator) -> tuple[Array, Array]:
    floor = Floor(home)
    rooms = [places for area in home.areas if len(places := floor.inside(area))]
    for least in _SHORTEST_WALKS if rooms else ():
        for _ in range(_TRIES):
            a, b, c = (int(rng.choice(rooms[room])) for room in rng.integers(len(rooms), size=3))
            if math.dist(floor.places[a], floor.places[c]) < least:
                continue  # a robot that never left would arrive
            if _fits(first := floor.way(a, b), least) and _fits(second := floor.way(b, c), least):
                return first, second
    raise InputError(f"found no walk of {_SHORTEST_WALKS[-1]:g} m between its walls")


def _fits(way: Array, least: float) -> bool:
    return least < _length(way) < _LONGEST_WALK


def _length(way: Array) -> float:
    return float(np.linalg.norm(np.diff(way, axis=0), axis=1).sum())


def _heading(start: Array, end: Array) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
