"""Running the core against a simulated world, without ROS and as fast as it goes."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from sitpaa_ros.config import Config
from sitpaa_ros.follow.follower import Command
from sitpaa_ros.follow.stack import Stack
from sitpaa_ros.geometry import Array, Odometry, Pose
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.models.stack import load_stack
from sitpaa_ros.sim.world import STEP, World
from sitpaa_ros.tracking.scan import Scan

_STEPS_PER_ROUND = 5  # 10 Hz
_LATENCY = 2  # steps from a round of ranges to its leg state

# Takes the follower's place: it gets the time, the tracked wearer, the odometry and our command.
Baseline = Callable[[float, Person, Pose, Command], Command]


class Tap(Protocol):
    """Gets every measurement of a run."""

    def odometry(self, t: float, pose: Pose, v: float, w: float) -> None: ...
    def ranges(self, ranges: Ranges) -> None: ...
    def scan(self, scan: Scan) -> None: ...
    def points(self, t: float, points: Array) -> None: ...


@dataclass
class Log:
    """What the robot measured and decided, at each round of ranges."""

    ranges: list[Ranges] = field(default_factory=list)
    odometry: list[Pose] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    sent: list[Command] = field(default_factory=list)  # at every step


def run(
    world: World,
    config: Config,
    baseline: Baseline | None = None,
    tap: Tap | None = None,
    until: Callable[[Log], bool] = lambda _log: False,
) -> Log:
    on_robot = replace(config, radar_bridge=world.robot.radar)
    stack = load_stack(on_robot, has_radar=world.scenario.radar)
    radar = _Radar(world, stack, tap) if world.scenario.radar else None
    log, base = Log(), world.base
    for step in itertools.count():
        now, phase = step * STEP, step % _STEPS_PER_ROUND
        world.advance(now)
        if world.is_over or (phase == 0 and until(log)):
            break
        pose, v, w = base.odometry
        stack.advance(now)
        stack.add_odometry(Odometry.of(now, pose, "odom", v, w))
        if tap:
            tap.odometry(now, pose, v, w)
        if radar:
            radar.poll()
        if phase == 0:
            _measure(world, stack, log, tap)
        elif phase == _LATENCY:
            log.people.append(stack.add_ranges(log.ranges[-1]).wearer)
            if tap:
                tap.ranges(log.ranges[-1])
        command = stack.follower.command
        if baseline:
            command = baseline(now, stack.follower.inputs.people.wearer, pose, command)
        base.command(command.v, command.w)
        log.sent.append(command)
        if phase == _LATENCY:
            log.commands.append(command)
    return log


def _measure(world: World, stack: Stack, log: Log, tap: Tap | None) -> None:
    log.ranges.append(Ranges.of(world.t, world.ranges(), world.robot.baseline))
    log.odometry.append(world.base.odometry.pose)
    if world.scenario.scan:
        stack.add_scan(scan := world.scan())
        if tap:
            tap.scan(scan)


class _Radar:
    def __init__(self, world: World, stack: Stack, tap: Tap | None) -> None:
        self._world, self._stack, self._tap = world, stack, tap
        self._sensor, self._due = world.radar(), 0.0

    def poll(self) -> None:
        world = self._world
        if world.t < self._due:
            return
        self._due += world.robot.radar.frame_period
        frame = self._sensor.frame(world.t, list(world.bodies()), world.base.pose)
        if self._tap:
            self._tap.points(world.t, frame.points)
        self._stack.add_frame(world.t, frame)
