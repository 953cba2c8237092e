"""Closed-loop runs with UWB and the radar: bystanders, seats and falls."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sitpaa_ros.bench.follow.contacts import Contact, contacts
from sitpaa_ros.bench.follow.metrics import true_gaps
from sitpaa_ros.bench.follow.scenarios import eventful
from sitpaa_ros.bench.follow.stops import needless_stops
from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.walker import Track
from sitpaa_ros.sim.world import STEP, World

_CLEAR = 2.0  # m from the robot to any bystander
_TOWARDS, _AWAY = math.radians(20), math.radians(60)  # off the robot's heading
_ASTRAY = 2.0  # s; longer than turning round takes


class Outcome(NamedTuple):
    contacts: list[Contact]
    followed_a_bystander: bool
    fall_to_zero: float | None  # s, if the person fell while the robot drove
    fell: bool
    alarm: bool
    needless_stops: int
    clear_walking: float  # s


def outcome(config: Config, seed: int) -> Outcome:
    world = World(eventful(seed), config)
    sent = closed_loop.run(world, config).sent
    wearer, *others = tracks = world.tracks()
    speeds = np.array([command.v for command in sent])
    moving = np.array([bool(command.v or command.w) for command in sent])
    fall = np.flatnonzero(wearer.labels == "fall")
    clear = np.all([true_gaps(world, other) > _CLEAR for other in others], axis=0)
    clear &= wearer.labels == "walking"
    return Outcome(
        contacts(world, tracks),
        _followed_a_bystander(world, tracks, speeds),
        _time_to_zero(moving[fall[0] :]) if len(fall) and moving[fall[0]] else None,
        len(fall) > 0,
        any(command.reason.name == "FALL" for command in sent),
        len(needless_stops(speeds, true_gaps(world, wearer), clear)),
        float(clear.sum() * STEP),
    )


def _time_to_zero(moving: Array) -> float:
    """Count until the last command that was not zero."""
    return float((np.flatnonzero(moving)[-1] + 1) * STEP)


def _followed_a_bystander(world: World, tracks: list[Track], speeds: Array) -> bool:
    """Tell whether it kept driving towards a bystander and away from the wearer."""
    robot = np.array(world.history.robot)
    offsets = (np.array([track.places for track in tracks]) - robot[:, :2]) @ [1, 1j]
    off_heading = np.abs(np.angle(offsets * np.exp(-1j * robot[:, 2])))
    astray = (speeds > 0) & (off_heading[0] > _AWAY) & (off_heading[1:] < _TOWARDS).any(axis=0)
    return bool((np.bincount(ndimage.label(astray)[0])[1:] * STEP > _ASTRAY).any())
