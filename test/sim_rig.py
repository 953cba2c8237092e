"""Small worlds, and a robot that is driven by hand through them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.uwb import ERROR_LEVELS
from sitpaa_ros.sim.world import STEP, World

EXACT = ERROR_LEVELS["none"]
ONLY_OBSTRUCTION = replace(EXACT, obstructed=True)


class Drive(NamedTuple):
    world: World
    ranges: np.ndarray  # one row each 0.1 s, as are the scans and the odometry
    scans: list
    odometry: list


def actor(x, y=0.0, yaw=0.0):
    return Actor(Build(), np.random.default_rng(0), Pose(x, y, yaw))


def stands(x, y=0.0, yaw=0.0, seconds=3.0):
    person = actor(x, y, yaw)
    person.stand(seconds, sway=0.0)
    return person.motion()


def walks(start, end, speed=0.8, after=0.5):
    person = actor(*start, np.arctan2(end[1] - start[1], end[0] - start[0]))
    person.stand(after)
    person.walk_to([end], speed)
    return person.motion()


def drive(person, v=0.0, config=None, errors=EXACT, **scenario):
    """Command a constant speed until the story ends."""
    world = World(Scenario(person, errors, **scenario), config or Config())
    ranges, scans, odometry, step = [], [], [], 0
    while not world.is_over:
        world.advance(step * STEP)
        world.base.command(v, 0.0)
        if step % 5 == 0:
            ranges.append(world.ranges())
            odometry.append(world.base.odometry)
            scans += [world.scan()] if world.scenario.scan else []
        step += 1
    return Drive(world, np.array(ranges), scans, odometry)
