"""A scenario under way: the person, the robot, and what its sensors measure."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.sim import laser
from sitpaa_ros.sim.base import Base
from sitpaa_ros.sim.radar.mounts import ROBOT
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.uwb import ErrorTrace, modules_on, true_ranges

STEP = 0.02  # s
_SETTLING_TIME = 3.0  # s after the person's last movement


@dataclass
class History:
    """What really happened, at each step of the world."""

    times: list[float] = field(default_factory=list)
    robot: list[Pose] = field(default_factory=list)
    speeds: list[float] = field(default_factory=list)


class World:
    def __init__(self, scenario: Scenario, *, waiting: bool = False) -> None:
        """While it is `waiting`, the people keep their first pose: set `start` to let them go."""
        self.scenario = scenario
        self.start = math.inf if waiting else 0.0
        self._rng = np.random.default_rng([scenario.seed, 1])
        self._errors = ErrorTrace(scenario.errors, scenario.person.duration + 5.0, self._rng)
        self.base = Base(self._rng)
        self.history = History()

    @property
    def t(self) -> float:
        return self.base.t

    @property
    def story_time(self) -> float:
        return max(self.t - self.start, 0.0)

    @property
    def is_over(self) -> bool:
        return self.story_time > self.scenario.person.duration + _SETTLING_TIME

    def advance(self, t: float) -> None:
        self.base.advance(t)
        if t >= self.start and not self.is_over:
            self.history.times.append(self.story_time)
            self.history.robot.append(self.base.pose)
            self.history.speeds.append(self.base.v)

    def bodies(self) -> Array:
        """Return people x JOINTS x 3. The first wears the modules."""
        people = self.scenario.person, *self.scenario.bystanders
        return np.array([person.at(self.story_time) for person in people])

    def ranges(self) -> list[float]:
        """Return the four ranges as the modules print them: to the centimetre, or NaN."""
        modules = modules_on(self.scenario.person.at(self.story_time))
        return np.round(true_ranges(modules, self.base.pose) + self._errors.at(self.t), 2).tolist()

    def scan(self) -> Scan:
        return laser.scan(self.t, self.base.pose, self.scenario.walls, self.bodies(), self._rng)

    def radar(self) -> RadarSensor:
        """Return a new radar, mounted on the robot."""
        return RadarSensor(Mount.of(ROBOT), np.random.default_rng([self.scenario.seed, 2]))
