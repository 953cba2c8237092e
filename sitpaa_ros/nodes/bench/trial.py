"""Provoking faults while the robot drives, and watching what the graph does about each."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from sitpaa_ros.config import Config
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.nodes.bench.faults import FAULTS, Fault
from sitpaa_ros.nodes.bench.rig import NODES, Rig, rig
from sitpaa_ros.nodes.velocity import subscribe_to_velocity
from sitpaa_ros.sim.acoustic.sound_server import AS_DEVICES, SoundServer

_NODES = *NODES, "recorder"
_SHORTEST_FAULT = 2.0  # s
_SLACK = 4.0  # s more, for a busy computer or a false suspicion of a fall
_DRIVING = 0.2  # m/s
_TOP_SPEED, _CAUGHT_UP = 0.8, 2.0  # m/s and m; it must catch up between two faults


class Outcome(NamedTuple):
    fault: Fault
    zero_command: float  # s after the fault began; infinite if there was none
    at_rest: float  # the same
    reason: str  # the follower's, when the robot came to rest
    recovery: float  # s from the fault's end until it drove and every node was well
    needed_enable: bool


def provoke(group: str, config: Config, folder: Path) -> Iterator[Outcome]:
    """Raise `InputError` unless the graph behaves as each fault of the group demands."""
    config = replace(
        config,
        follower=config.follower.updated({"max_speed": _TOP_SPEED}),
        simulator=config.simulator.updated({"enable_follower": True}),
    )
    with ExitStack() as cleanup:
        if server := cleanup.enter_context(closing(SoundServer())) if group == "sound" else None:
            os.environ.update(server.environment)
            config = replace(config, acoustic_posture=config.acoustic_posture.updated(AS_DEVICES))
        own_clock = ["-p", "use_sim_time:=true"] * (group == "clock")
        bench = cleanup.enter_context(rig(config, [[900, 0]], folder, *own_clock))
        assert bench.simulator.desk
        bench.simulator.desk.server = server
        for node in _NODES:
            bench.start(node)
        watch = _Watch(bench)
        for fault in FAULTS[group]:
            yield watch.through(fault)


class _Watch:
    def __init__(self, bench: Rig) -> None:
        self._rig, node = bench, bench.simulator
        self._reports: dict[str, tuple[float, list[str]]] = {}  # each node's latest, and its faults
        self._begin()
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)
        subscribe_to_velocity(
            node, "cmd_vel", node.settings.enable_stamped_cmd_vel, self._on_command
        )
        node.every(0.01, self._look)

    def through(self, fault: Fault) -> Outcome:
        self._rig.wait(lambda: self._is_well() and self._has_caught_up(), "the graph is not well")
        self._begin()
        with fault.happen(self._rig):
            self._rig.run(_SHORTEST_FAULT)
            if fault.stops:
                self._rig.wait(self._has_rested, f"{fault.name}, and it drives on", _SLACK)
            else:
                self._rig.wait(self._goes_on, f"{fault.name}, and it stays", _SLACK)
            self._rig.wait(lambda: fault.said in self._said, f"{fault.name}, and nobody says so")
        during = self._zero_command, self._at_rest, self._reason
        self._begin()
        self._rig.wait(self._is_well, f"{fault.name}, and it does not recover")
        return Outcome(fault, *during, self._elapsed(), self._needed_enable)

    def _begin(self) -> None:
        self._began, self._said, self._reason = time.monotonic(), "", ""
        self._zero_command = self._at_rest = math.inf
        self._needed_enable = False

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _is_driving(self) -> bool:
        return self._rig.world.base.v > _DRIVING

    def _goes_on(self) -> bool:
        """A radar that is lost just as it suspects a fall rightly holds the robot."""
        return self._is_driving() or self._rig.status.reason == Reason.FALL_SUSPECTED.code

    def _has_rested(self) -> bool:
        return self._at_rest < math.inf

    def _has_caught_up(self) -> bool:
        world = self._rig.world
        return math.dist(world.bodies()[0, 0, :2], world.base.pose[:2]) < _CAUGHT_UP

    def _is_well(self) -> bool:
        reports = [self._reports.get(node, (-math.inf, [])) for node in _NODES]
        return self._is_driving() and all(t > self._began and not bad for t, bad in reports)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        if message.status:
            node = message.status[0].name.partition(":")[0].rpartition("/")[2]
            bad = [one.message for one in message.status if one.level != DiagnosticStatus.OK]
            self._reports[node] = time.monotonic(), bad
            self._said += "".join(f"{node}: {fault}\n" for fault in bad)

    def _on_command(self, v: float, _w: float) -> None:
        if v == 0:
            self._zero_command = min(self._zero_command, self._elapsed())

    def _look(self) -> None:
        status = self._rig.status
        if status.mode == Mode.HOLDING and status.reason not in self._said:
            self._said += f"holding: {status.reason}\n"
            self._reason = self._reason or status.reason
        if self._rig.world.base.v == 0:
            self._at_rest = min(self._at_rest, self._elapsed())
        started = math.isfinite(self._rig.world.start)
        if started and status.reason == Reason.DISABLED.code and not self._needed_enable:
            self._needed_enable = True
            self._rig.simulator.enable_again()
