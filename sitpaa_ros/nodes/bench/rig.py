"""The simulator in this process, and behind its devices the nodes, in processes of their own."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.msg import FollowerStatus
from sitpaa_ros.nodes.convert import stamp
from sitpaa_ros.nodes.run import Graph, graph
from sitpaa_ros.nodes.simulator import SimulatorNode
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import wired

OURS, BARE = "sitpaa_ros.nodes.run", "sitpaa_ros.nodes.bench.bare"
NODES = "uwb_ranging", "leg_state", "follower", "radar_bridge", "radar_posture", "acoustic_posture"
WALKING_SPEED = 0.42  # m/s, which the robot can keep up with


class Rig:
    def __init__(self, running: Graph, arguments: Sequence[str], cleanup: ExitStack) -> None:
        self._running, self._arguments, self._cleanup = running, arguments, cleanup
        running.add(simulator := SimulatorNode())
        self.simulator, self.world = simulator, simulator.world
        self.processes: dict[str, psutil.Process] = {}  # by their first node
        self.status, self.false_alarms = FollowerStatus(), 0
        self.clock_offset = 0.0  # s; with use_sim_time, the rig is the nodes' clock
        if simulator.get_parameter("use_sim_time").value:
            clock = simulator.create_publisher(Clock, "/clock", 1)
            simulator.every(
                0.01, lambda: clock.publish(Clock(clock=stamp(time.time() + self.clock_offset)))
            )
        self._acknowledge = simulator.create_client(Trigger, "follower/acknowledge_fall")
        simulator.create_subscription(
            FollowerStatus, "follower/status", self._on_status, qos_profile_sensor_data
        )

    def start(self, *nodes: str, program: str = OURS, output: int = subprocess.DEVNULL) -> None:
        """Run the nodes in one new process."""
        command = [sys.executable, "-m", program, *nodes, *self._arguments]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.terminate)
        self._cleanup.callback(process.send_signal, signal.SIGCONT)
        self.processes[nodes[0]] = psutil.Process(process.pid)

    def wait(self, condition: Callable[[], object], failure: str, patience: float = 90.0) -> None:
        deadline = time.monotonic() + patience
        self._spin(lambda: bool(condition()) or time.monotonic() > deadline)
        if not condition():
            raise InputError(f"{failure}; the follower says {self.status.reason or 'nothing'}")

    def run(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._spin(lambda: time.monotonic() > end)

    def _spin(self, until: Callable[[], bool]) -> None:
        self._running.spin(until)
        if self._running.signalled:
            raise KeyboardInterrupt

    def _on_status(self, status: FollowerStatus) -> None:
        """Nobody falls here, and a false alarm must not leave the robot standing for good."""
        if status.reason == Reason.FALL.code != self.status.reason:
            self.false_alarms += 1
            self._acknowledge.call_async(Trigger.Request())
            self.simulator.enable_again()
        self.status = status


@contextmanager
def rig(
    config: Config, walk: Sequence[Sequence[float]], folder: Path, *more_arguments: str
) -> Iterator[Rig]:
    """The person walks along the waypoints, once the follower is enabled."""
    story, settings = folder / "story.yaml", folder / "settings.yaml"
    person = f"{{speed: {WALKING_SPEED}, does: [walk: {list(map(list, walk))}]}}"
    story.write_text(f"{{radar: true, desk: true, person: {person}}}")
    joined = wired(config, str(story), load_scenario(str(story)), folder)
    own = {
        name: getattr(config.simulator, name) for name in ("enable_follower", "already_streaming")
    }
    joined = replace(
        joined,
        simulator=joined.simulator.updated(own),
        acoustic_posture=config.acoustic_posture,
        recorder=config.recorder.updated({"record": str(folder / "bag")}),
    )
    save_config(joined, settings)
    namespace = f"/sitpaa_bench_{os.getpid()}"
    arguments = ["--ros-args", "--params-file", str(settings), "--log-level", "error"]
    arguments += ["-r", f"__ns:={namespace}", "-r", "/clock:=clock", *more_arguments]
    arguments += ["-r", "/diagnostics:=diagnostics"]
    with graph(arguments) as running, ExitStack() as cleanup:
        yield Rig(running, arguments, cleanup)
