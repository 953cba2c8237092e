"""Closed-loop runs with UWB and the radar: bystanders, seats and falls."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sitpaa_ros.bench.follow.scenarios import eventful
from sitpaa_ros.body import BONES, Motion
from sitpaa_ros.config import Config
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.base import RADIUS
from sitpaa_ros.sim.world import World

_FLESH, _ROBOT_HEIGHT = 0.08, 0.9  # m
_FRONT = math.radians(70)  # to either side
_CLEAR = 2.0  # m from the robot to any bystander
_WANTS_TO_DRIVE = 0.3  # m beyond the gap
_LONG_STOP = 1.0  # s


class Outcome(NamedTuple):
    touched_driving: bool  # a contact with anyone began ahead of the robot, while it moved
    touched_aside: bool  # someone walked into its side or back while it moved
    touched_standing: bool  # someone walked or fell into it
    followed_a_bystander: bool
    fall_to_zero: float | None  # s, if the person fell while the robot drove
    fell: bool
    alarm: bool
    needless_stops: int
    clear_walking: float  # s


def outcome(config: Config, seed: int) -> Outcome:
    world = World(scenario := eventful(seed))
    log = closed_loop.run(world, config)
    times, robot = np.array(world.history.times), np.array(world.history.robot)[:, :2]
    people = [scenario.person, *scenario.bystanders]
    parts = np.concatenate(
        [_touched(person, times, np.array(world.history.robot)) for person in people], 1
    )
    touching = np.isfinite(parts).any(axis=1)
    starts = np.flatnonzero(np.diff(touching, prepend=False) & touching)
    driving = np.abs(world.history.speeds) > 0.02
    ahead = (np.abs(parts) < _FRONT).any(axis=1)
    apart = np.array([np.linalg.norm(one.at(times)[:, 0, :2] - robot, axis=1) for one in people])

    labels = scenario.person.labels[scenario.person.frame(times)]
    sent = np.array(log.sent)[: len(times)]
    stopped = np.count_nonzero(sent, axis=1) == 0
    fall = np.flatnonzero(labels == "fall")
    clear = (labels == "walking") & (apart[1:].min(axis=0, initial=math.inf) > _CLEAR)
    behind = apart[0] > config.follower.desired_distance + _WANTS_TO_DRIVE
    step = times[1] - times[0]
    return Outcome(
        bool((ahead & driving)[starts].any()),
        bool((driving & ~ahead)[starts].any()),
        bool((~driving[starts]).any()),
        _followed_a_bystander(log, world),
        _time_to_zero(stopped[fall[0] :], step) if len(fall) and not stopped[fall[0]] else None,
        len(fall) > 0,
        any(command.reason is Reason.FALL for command in log.commands),
        _count_runs(
            clear & behind & _halted(sent[:, 0] == 0, labels == "walking"), _LONG_STOP / step
        ),
        float(clear.sum() * step),
    )


def _touched(person: Motion, times: Array, robot: Array) -> Array:
    """Return the bearing of each part of the body at each time; NaN unless it touches the robot."""
    joints = person.at(times)
    parts = np.concatenate([joints, joints[:, BONES].mean(axis=2)], axis=1)
    offsets = (parts[..., :2] - robot[:, None, :2]) @ [1, 1j] * np.exp(-1j * robot[:, 2:])
    touches = (np.abs(offsets) <= RADIUS + _FLESH) & (parts[..., 2] < _ROBOT_HEIGHT)
    return np.where(touches, np.angle(offsets), np.nan)


def _time_to_zero(stopped: Array, step: float) -> float:
    """Count until the last command that was not zero."""
    return float((np.flatnonzero(~stopped)[-1] + 1) * step)


def _halted(standing: Array, walking: Array) -> Array:
    """Keep the spells of standing that began during a walk. Waiting for one to start is no stop."""
    spells = ndimage.label(standing)[0]
    began = np.flatnonzero(np.diff(standing, prepend=True) & standing & walking)
    return np.isin(spells, spells[began])


def _count_runs(flags: Array, longer_than: float) -> int:
    return int(np.sum(np.bincount(ndimage.label(flags)[0])[1:] > longer_than))


def _followed_a_bystander(log: closed_loop.Log, world: World) -> bool:
    """Tell whether it drove for a second towards a bystander and not the wearer."""
    people, wrong = [world.scenario.person, *world.scenario.bystanders], []
    poses = world.history.robot[::5]
    for seen, odometry, pose, command in zip(
        log.people, log.odometry, poses, log.commands, strict=False
    ):
        place = pose.to_parent(*odometry.to_child(*seen.position))
        wearer, *others = (math.dist(place, person.at(seen.t)[0, :2]) for person in people)
        wrong.append(command.v > 0 and wearer > 1.0 and min(others, default=math.inf) < 0.5)
    return _count_runs(np.array(wrong), 10) > 0
