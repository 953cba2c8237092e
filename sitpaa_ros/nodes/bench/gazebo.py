"""One run of `leg_state` and `follower` in Gazebo, and how it ended."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import NamedTuple

from sitpaa_ros.body import KNEES
from sitpaa_ros.errors import InputError
from sitpaa_ros.messages import seconds
from sitpaa_ros.msg import FollowerStatus
from sitpaa_ros.nodes.bench.lockstep import Lockstep
from sitpaa_ros.nodes.gazebo import GazeboNode
from sitpaa_ros.nodes.run import create_node, graph
from sitpaa_ros.sim.gazebo.world import STEP

_ARRIVED = 1.8  # m
_LONGEST_START = 10.0  # s


class Outcome(NamedTuple):
    place: tuple[float, float]  # the robot's
    gap: float  # m, from the base's origin to the knees
    wall_between: bool
    touched: list[str]
    reason: str

    @property
    def arrived(self) -> bool:
        return self.gap <= _ARRIVED and not self.wall_between


def run_in_gazebo(scenario: Path, parameters: Path) -> Outcome:
    # Another run on this computer has a clock of its own.
    names = "-r", f"__ns:=/sitpaa_gazebo_{os.getpid()}", "-r", "/clock:=clock"
    settings = "-p", "use_sim_time:=true", "--params-file", str(parameters)
    files = "-p", f"robot:={parameters}", "-p", f"scenario:={scenario}"
    with graph(["--ros-args", *names, *settings, *files, "--log-level", "error"]) as running:
        running.add(gazebo := GazeboNode())
        stack = [running.add(create_node(name)) for name in ("leg_state", "follower")]
        statuses: list[FollowerStatus] = []
        gazebo.create_subscription(FollowerStatus, "follower/status", statuses.append, 100)
        lockstep, world = Lockstep([gazebo, *stack]), gazebo.world
        while not world.is_over:
            if running.signalled:
                raise KeyboardInterrupt
            lockstep.advance(STEP)
            answered = seconds(statuses[-1].legs_stamp) if statuses else -math.inf
            if gazebo.last_round and answered < gazebo.last_round.t - STEP:
                raise InputError("a round went unanswered: lockstep needs Fast DDS's defaults")
            if _LONGEST_START < world.t < world.start:
                raise InputError(f"the follower cannot be enabled: {statuses[-1].explanation}")
    robot, knees = world.base.pose[:2], world.bodies()[0, KNEES, :2].mean(axis=0).tolist()
    hidden = world.room.hides(robot[0], robot[1], knees[0], knees[1])
    return Outcome(robot, math.dist(robot, knees), hidden, world.touched, statuses[-1].reason)
