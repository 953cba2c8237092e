"""One run of one follower, and how it ends."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.crowds.rules import FARTHEST_END, MOST_UNSEEN, STEP, Driver, Move
from sitpaa_ros.bench.crowds.scenes import SCENES
from sitpaa_ros.bench.crowds.world import World
from sitpaa_ros.geometry import Array

_MOST_STEPS = 600  # in case the leader is held up for good; the walk takes about 200


class Ending(Enum):
    SUCCESS = "success"
    CONTACT = "contact"
    LOST_SIGHT = "lost sight"
    LEFT_BEHIND = "left behind"


class Case(NamedTuple):
    scene: str
    seed: int
    run: int

    def world(self) -> World:
        rng = np.random.default_rng([self.seed, self.run, list(SCENES).index(self.scene)])
        return World(SCENES[self.scene](rng))


class Outcome(NamedTuple):
    ending: Ending
    touched: str | None
    gap: float  # m between the centres, at the end
    jerk: float  # mean norm
    cpu: Array  # s, of each planning step


def ending(world: World) -> Ending | None:
    """A run ends at its first failure, or as the leader arrives: there is no time to catch up."""
    if world.contact():
        return Ending.CONTACT
    if world.unseen > MOST_UNSEEN:
        return Ending.LOST_SIGHT
    if world.crowd.leader_arrived or world.steps >= _MOST_STEPS:
        return Ending.LEFT_BEHIND if world.gap > FARTHEST_END else Ending.SUCCESS
    return None


def moves(world: World, driver: Driver) -> Iterator[Move]:
    """Run to the end, and yield each move once the world has made it."""
    while ending(world) is None:
        move = driver.step(world.view)
        world.step(move.v, move.w)
        yield move


def run(world: World, driver: Driver) -> Outcome:
    path, cpu = [world.robot[:2]] * 3, []  # it stood before
    for move in moves(world, driver):
        path.append(world.robot[:2])
        if move.cpu is not None:
            cpu.append(move.cpu)
    jerk = np.linalg.norm(np.diff(path, 3, axis=0), axis=1).mean() / STEP**3
    end = ending(world)
    assert end is not None
    return Outcome(end, world.contact(), world.gap, float(jerk), np.array(cpu))
