"""The simulator's world, with Gazebo in place of its base, its scanner and its collisions."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose, wrap
from sitpaa_ros.sim.base import COMMAND_TIMEOUT, DELAY, Base, Odometry
from sitpaa_ros.sim.flesh import ENDS, LEG_BONES, RADII
from sitpaa_ros.sim.gazebo.process import GazeboProcess
from sitpaa_ros.sim.gazebo.sdf import LEG_CENTRE, world_sdf
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.world import World
from sitpaa_ros.tracking.scan import Scan

STEP = 0.05  # s, the period of the odometry in world.sdf
_SHIN_BONES = LEG_BONES[:, -1]
_SHINS = ENDS[_SHIN_BONES]  # the knee and the ankle of each leg


class RemoteBase(Base):
    """It holds commands for Gazebo, which does the moving."""

    def __init__(self, world: World) -> None:
        super().__init__(world.robot.body, world.room, (), np.random.default_rng(0))
        self._waiting = deque([(-math.inf, 0.0, 0.0)])

    def command(self, v: float, w: float) -> None:
        if math.isfinite(v + w):
            self._waiting.append((self.t, v, w))

    def due(self) -> tuple[float, float]:
        """Return the command that acts now. By itself, DiffDrive would obey the last for ever."""
        while len(self._waiting) > 1 and self._waiting[1][0] + DELAY <= self.t + 1e-9:
            self._waiting.popleft()
        sent, v, w = self._waiting[0]
        return (v, w) if self.t - sent < COMMAND_TIMEOUT - 1e-9 else (0.0, 0.0)

    def advance(self, t: float, story_time: float) -> None:
        self.t = t


class GazeboWorld(World):
    """Call `step`, and in the end `close`."""

    base: RemoteBase

    def __init__(self, scenario: Scenario, config: Config, *, waiting: bool = False) -> None:
        if scenario.radar or scenario.desk or scenario.troubles or scenario.scanner != "all_round":
            raise InputError(
                "Gazebo has no radar, desk or troubles, and only the all_round scanner"
            )
        super().__init__(scenario, config, waiting=waiting)
        self.base = RemoteBase(self)
        self.touched: list[str] = []  # so far, by the contact sensor
        self.new_scan: Scan | None = None  # from the last step
        people = ["person", *(f"bystander_{n}" for n in range(1, len(self.walkers)))]
        self._legs = [f"{who}_{side}_leg" for who in people for side in ("left", "right")]
        self._bodies = super().bodies()
        radii = np.outer(self.girths, RADII[_SHIN_BONES]).ravel()
        legs = np.column_stack([_shins(self._bodies), radii]).tolist()
        sdf = world_sdf(scenario, self.robot.scanner, dict(zip(self._legs, legs, strict=True)))
        self._gazebo = GazeboProcess(sdf, scenario.seed)

    def close(self) -> None:
        self._gazebo.close()

    def step(self) -> None:
        t, base, bodies = round(self.t + STEP, 3), self.base, super().bodies()
        shins, (v, w) = _shins(bodies), base.due()
        legs = {
            name: [*at, LEG_CENTRE] for name, at in zip(self._legs, shins.tolist(), strict=True)
        }
        reply = self._gazebo.step(t=t, v=v, w=w, legs=legs)

        before, base.pose = base.pose, Pose(*reply["poses"]["robot"])
        base.speed = before.to_child(base.pose.x, base.pose.y)[0] / STEP
        base.turn_rate = wrap(base.pose.yaw - before.yaw) / STEP
        x, y, yaw, base.v, base.w = reply["odometry"]
        base.odometry = Odometry(Pose(x, y, yaw), base.v, base.w)
        # The knees, and with them the ranges, go where Gazebo's legs went.
        astray = np.array([reply["poses"][name][:2] for name in self._legs]) - shins
        bodies[:, _SHINS, :2] += astray.reshape(-1, 2, 1, 2)
        self._bodies, self.touched, self.new_scan = bodies, reply["touched"], None
        if reply["scan"] and self.scenario.scan:
            angle_min, increment, nearest, farthest, ranges = reply["scan"]
            self.new_scan = Scan(t, angle_min, increment, nearest, farthest, np.array(ranges))
        self.advance(t)

    def bodies(self) -> Array:
        return self._bodies


def _shins(bodies: Array) -> Array:
    """Return x and y of the middle of every shin."""
    return bodies[:, _SHINS, :2].mean(axis=2).reshape(-1, 2)
