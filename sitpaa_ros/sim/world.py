"""A scenario under way: the people, the robot, and what its sensors measure."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.sim.base import Base
from sitpaa_ros.sim.flesh import GIRTHS
from sitpaa_ros.sim.laser import Laser
from sitpaa_ros.sim.obstruction import Obstruction
from sitpaa_ros.sim.radar.onboard import OnboardRadar
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.sim.ranging import ROUND, Ranging
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.scenario import Scenario, load_scenario
from sitpaa_ros.sim.troubles import FrozenRadar, acting
from sitpaa_ros.sim.walker import Track, Walker
from sitpaa_ros.tracking.scan import Scan

STEP = 0.02  # s
SETTLING_TIME = 3.0  # s after the person's last movement
_PATIENCE = 15.0  # s by which waiting for the robot may lengthen a story
_REHEARSED_ROUNDS = 50  # by then the person walks
# Each part draws from a stream of its own, so that adding a sensor changes no other.
_BASE, _RADAR, _GIRTH, _OBSTRUCTION, _RANGING, _LASER = range(1, 7)


@dataclass
class History:
    """What the robot really did, at each step of the world."""

    times: list[float] = field(default_factory=list)
    robot: list[Pose] = field(default_factory=list)
    speeds: list[float] = field(default_factory=list)  # over the floor, under its own power
    turn_rates: list[float] = field(default_factory=list)
    blocked: list[bool] = field(default_factory=list)  # by a wall or furniture


class World:
    def __init__(self, scenario: Scenario, config: Config, *, waiting: bool = False) -> None:
        """While it is `waiting`, the people keep their first pose: set `start` to let them go."""
        self.scenario, self.robot = scenario, Robot.of(config)
        self.start = math.inf if waiting else 0.0
        self.story_time = 0.0
        self.history = History()
        self.room = room = Room.of(scenario.walls, scenario.furniture)
        people, troubles = [scenario.person, *scenario.bystanders], scenario.troubles
        self.walkers = [Walker(person, room, self.robot.radius) for person in people]
        self.girths = self._rng(_GIRTH).uniform(*GIRTHS, len(people))
        self.base = Base(self.robot.body, room, troubles, self._rng(_BASE))
        model, aids = SCANNERS[scenario.scanner], [person.aid for person in people]
        self.laser = Laser(model, self.robot.scanner, room, troubles, self._rng(_LASER), aids)

        self._end = scenario.person.duration + SETTLING_TIME
        obstruction = Obstruction(room, self.girths, self._rng(_OBSTRUCTION))
        longest = self._end + _PATIENCE
        self._ranging = Ranging(
            scenario.errors, obstruction, troubles, longest, self._rng(_RANGING)
        )
        self._round, self._ranges = -1, [math.nan] * 4

    @property
    def t(self) -> float:
        return self.base.t

    @property
    def is_over(self) -> bool:
        return self.walkers[0].clock > self._end or self.story_time > self._end + _PATIENCE

    def advance(self, t: float) -> None:
        before, self.story_time = self.story_time, max(t - self.start, 0.0)
        base, history = self.base, self.history
        base.advance(t, self.story_time)
        if t < self.start:
            return
        for walker in self.walkers:
            walker.advance(self.story_time - before, base.pose)
        if not self.is_over:
            history.times.append(self.story_time)
            history.robot.append(base.pose)
            history.speeds.append(base.speed)
            history.turn_rates.append(base.turn_rate)
            history.blocked.append(base.blocked)
            for walker in self.walkers:
                walker.record()

    def bodies(self) -> Array:
        """Return people x JOINTS x 3. The first wears the modules."""
        return np.array([walker.body() for walker in self.walkers])

    def tracks(self) -> list[Track]:
        """Return where everyone was at each time of the history, the wearer first."""
        return [walker.track() for walker in self.walkers]

    def ranges(self) -> list[float]:
        """Return the present round's four ranges: to the centimetre, or NaN."""
        if (number := math.floor(self.t / ROUND + 1e-6)) != self._round:
            self._round, antennas = number, self.robot.antennas(self.base.pose)
            self._ranges = self._ranging.measure(self.t, self.story_time, antennas, self.bodies())
        return self._ranges

    def scan(self) -> Scan:
        return self.laser.scan(self.t, self.story_time, self.base.pose, self.bodies(), self.girths)

    def radar(self) -> RadarSensor:
        """Return a new radar, mounted on the robot."""

        def is_frozen() -> bool:
            return bool(acting(self.scenario.troubles, FrozenRadar, self.story_time))

        return OnboardRadar(Mount.of(self.robot.radar), self._rng(_RADAR), self.room, is_frozen)

    def _rng(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.scenario.seed, stream])


def rehearse() -> None:
    """Run every compiled loop once, so that a story in real time never waits for the compiler."""
    world = World(load_scenario("errand"), Config())
    for number in range(_REHEARSED_ROUNDS):
        world.base.command(0.1, 0.0)
        world.advance(number * ROUND)
    world.ranges()
    world.scan()
    world.room.hides(0.0, 0.0, 1.0, 0.0)
