"""Running the core against a simulated world, without ROS and as fast as it goes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sitpaa_ros.config import Config
from sitpaa_ros.follow.follower import Command, Follower
from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.models.legs import leg_estimator
from sitpaa_ros.sim.world import STEP, World

_STEPS_PER_ROUND = 5  # 10 Hz
_LATENCY = 2  # steps from a round of ranges to its leg state


class Controller(Protocol):
    """What a baseline needs to take the follower's place."""

    def add_odometry(self, now: float, t: float, pose: Pose) -> None: ...
    def add_person(self, now: float, person: Person) -> None: ...
    def add_scan(self, now: float, scan: Scan) -> None: ...
    def add_radar(self, now: float, t: float, spots: Sequence[Sighting]) -> None: ...
    def step(self, now: float) -> Command: ...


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


def enabled_follower(settings: FollowerSettings) -> Follower:
    follower = Follower(settings)
    follower.assume_enabled()
    return follower


def run(
    world: World,
    config: Config,
    new_controller: Callable[[FollowerSettings], Controller] = enabled_follower,
    tap: Tap | None = None,
) -> Log:
    estimator, controller = leg_estimator(config.leg_state), new_controller(config.follower)
    radar = _Radar(world, config, tap) if world.scenario.radar else None
    log, base = Log(), world.base
    for step in itertools.count():
        now, phase = step * STEP, step % _STEPS_PER_ROUND
        world.advance(now)
        if world.is_over:
            break
        odometry = base.odometry
        controller.add_odometry(now, now, odometry.pose)
        if tap:
            tap.odometry(now, *odometry)
        if radar and (spots := radar.poll()) is not None:
            controller.add_radar(now, now, spots)
        if phase == 0:
            _measure(world, controller, log, tap)
            log.people.append(estimator.step(log.ranges[-1], odometry.pose))
        elif phase == _LATENCY:
            controller.add_person(now, log.people[-1])
        command = controller.step(now)
        base.command(command.v, command.w)
        log.sent.append(command)
        if phase == _LATENCY:
            log.commands.append(command)
    return log


def _measure(world: World, controller: Controller, log: Log, tap: Tap | None) -> None:
    log.ranges.append(Ranges.of(world.t, world.ranges(), world.robot.baseline))
    log.odometry.append(world.base.odometry.pose)
    if world.scenario.scan:
        controller.add_scan(world.t, scan := world.scan())
        if tap:
            tap.scan(scan)
    if tap:
        tap.ranges(log.ranges[-1])


class _Radar:
    def __init__(self, world: World, config: Config, tap: Tap | None) -> None:
        from sitpaa_ros.models.radar import load_chain  # its compiler is slow to import

        self._world, self._tap, self._sensor, self._due = world, tap, world.radar(), 0.0
        self._chain = load_chain(world.robot.radar, config.radar_posture)

    def poll(self) -> list[Sighting] | None:
        world = self._world
        if world.t < self._due:
            return None
        self._due += world.robot.radar.frame_period
        frame = self._sensor.frame(world.t, list(world.bodies()), world.base.pose)
        if self._tap:
            self._tap.points(world.t, frame.points)
        postures = self._chain.step(world.t, frame, world.base.odometry.pose)
        return [Sighting.of(one) for one in postures]
