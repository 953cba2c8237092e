"""The simulator and the nodes in this process, watched over DDS as any other program would."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rclpy.qos import qos_profile_sensor_data

from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.reasons import Mode
from sitpaa_ros.legs.person import LegState as State
from sitpaa_ros.msg import FollowerStatus, LegState, PostureState
from sitpaa_ros.nodes.run import create_node, graph
from sitpaa_ros.nodes.simulator import SimulatorNode
from sitpaa_ros.posture import Posture
from sitpaa_ros.sim.acoustic.sound_server import SoundServer
from sitpaa_ros.sim.world import World
from sitpaa_ros.status_line import StatusLine

_LONGEST_START = 60.0  # s


class Spectator:
    """Keeps a timeline of each decision, and shows the present ones on one line."""

    def __init__(self, simulator: SimulatorNode, *, postures: bool) -> None:
        self.world: World = simulator.world
        self.timelines: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        self._status, self.reason = StatusLine(), ""
        listen = partial(simulator.create_subscription, qos_profile=qos_profile_sensor_data)
        listen(LegState, "legs/state", lambda legs: self._note("legs", State(legs.state).name))
        listen(FollowerStatus, "follower/status", self._on_status)
        if postures:
            listen(PostureState, "posture", self._on_posture)

    def _note(self, what: str, name: str) -> None:
        self.timelines[what].append((self.world.story_time, name.lower()))

    def _on_posture(self, message: PostureState) -> None:
        told = message.seated_posture not in ("", "unknown")
        name = message.seated_posture if told else Posture(message.posture).name
        self._note("posture", "fall" if message.fall else name)

    def _on_status(self, status: FollowerStatus) -> None:
        self._note("follower", Mode(status.mode).name)
        self.reason = status.explanation if math.isfinite(self.world.start) else "starting"
        states = " | ".join(
            f"{what} {seen[-1][1]}" for what, seen in sorted(self.timelines.items())
        )
        line = f"{self.world.story_time:5.1f} s | {status.v:.2f} m/s | {states} | {self.reason}"
        self._status.show(states + self.reason, line)


def run_demo(names: Sequence[str], parameters: Path, server: SoundServer | None) -> Spectator:
    """Run until the story ends, or until Ctrl-C."""
    arguments = [
        "--ros-args",
        "-r",
        f"__ns:=/sitpaa_demo_{os.getpid()}",
        "--params-file",
        str(parameters),
    ]
    with graph([*arguments, "--log-level", "error"]) as running:
        nodes = {name: running.add(create_node(name)) for name in names}
        simulator = nodes["simulator"]
        assert isinstance(simulator, SimulatorNode)
        if simulator.desk:
            simulator.desk.server = server
        spectator, world = Spectator(simulator, postures="radar_posture" in names), simulator.world
        running.spin(until=lambda: world.is_over or _LONGEST_START < world.t < world.start)
        if not world.history.times:
            faults = [one.fault for node in nodes.values() for one in node.health().values()]
            raise InputError(f"the story never started: {next(filter(None, faults), 'stopped')}")
    print()
    return spectator
