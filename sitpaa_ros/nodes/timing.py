"""Timing the live graph, or its bare baseline, behind the simulator's devices."""

from __future__ import annotations

import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.nodes.run import graph
from sitpaa_ros.nodes.simulator import SimulatorNode
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import nodes_for, wired

SEPARATE, TOGETHER, BARE = "a process for each node", "all in one process", "bare rclpy nodes"
_WARM_UP, _LONGEST_START = 6.0, 90.0  # s
_LONGEST_DELAY = 0.095  # s; a later command may belong to the next round
_LAP, _LAP_TIME = [[4, 0], [4, 4], [0, 4], [0, 0]], 35.0


class Timing(NamedTuple):
    delays: Array  # s from each round's last byte to its command
    cpu: dict[str, float]  # share of one core, by process
    megabytes: tuple[float, float]  # of all processes, after a tenth of the time and at the end
    open_files: tuple[int, int]


def time_graph(kind: str, config: Config, seconds: float, folder: Path) -> Timing:
    """A person walks laps, with all three sensors running."""
    story = folder / "laps.yaml"
    laps = _LAP * round(seconds / _LAP_TIME + 2)
    story.write_text(f"{{radar: true, desk: true, person: {{speed: 0.42, does: [walk: {laps}]}}}}")
    scenario = load_scenario(str(story))
    config = wired(config, str(story), scenario, folder)
    simulator_settings = config.simulator.updated(
        {"enable_follower": kind != BARE, "already_streaming": True}
    )
    save_config(replace(config, simulator=simulator_settings), folder / "laps_settings.yaml")
    arguments = ["--ros-args", "-r", f"__ns:=/sitpaa_timing_{psutil.Process().pid}"]
    arguments += ["--params-file", str(folder / "laps_settings.yaml"), "--log-level", "error"]

    with graph(arguments) as running, ExitStack() as cleanup:
        running.add(simulator := SimulatorNode())
        world, devices = simulator.world, simulator.devices
        commands = _commands(kind, nodes_for(scenario)[:-1], config)
        processes = {
            name: _start(command + arguments, cleanup) for name, command in commands.items()
        }
        arrivals = cleanup.enter_context((folder / "arrivals").open("w+"))
        _start(["sitpaa_ros.nodes.bare", "stopwatch", *arguments], cleanup, arrivals.fileno())
        running.spin(until=lambda: world.story_time > _WARM_UP or world.t > _LONGEST_START)
        if world.story_time <= _WARM_UP:
            raise InputError("the graph did not start; try sitpaa demo")

        written: list[float] = []
        devices.tags[1].on_report = lambda: written.append(time.monotonic())
        start, used, sizes = world.t, {name: _cpu(one) for name, one in processes.items()}, []
        for share in 0.1, 1.0:
            running.spin(until=lambda end=start + share * seconds: world.t > end)  # type: ignore[misc]
            sizes.append(
                [(one.memory_info().rss / 2**20, one.num_fds()) for one in processes.values()]
            )
        cpu = {
            name: (_cpu(one) - used[name]) / (world.t - start) for name, one in processes.items()
        }
    (early, early_files), (late, late_files) = np.sum(sizes, axis=1)
    delays = _delays(np.array(written), np.loadtxt(folder / "arrivals", ndmin=1))
    return Timing(delays, cpu, (early, late), (int(early_files), int(late_files)))


def _commands(kind: str, names: list[str], config: Config) -> dict[str, list[str]]:
    if kind == TOGETHER:
        return {"all": ["sitpaa_ros.nodes.run", *names]}
    if kind == SEPARATE:
        return {name: ["sitpaa_ros.nodes.run", name] for name in names}
    uwb, radar = config.uwb_ranging, config.radar_bridge
    ports = {"uwb_ranging": [uwb.port_a, uwb.port_b], "radar_bridge": [radar.data_port]}
    return {name: ["sitpaa_ros.nodes.bare", name, *ports.get(name, [])] for name in names}


def _start(
    command: list[str], cleanup: ExitStack, output: int = subprocess.DEVNULL
) -> psutil.Process:
    process = subprocess.Popen(
        [sys.executable, "-m", *command], stdin=subprocess.DEVNULL, stdout=output
    )
    cleanup.enter_context(process)
    cleanup.callback(process.terminate)
    return psutil.Process(process.pid)


def _cpu(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def _delays(written: Array, arrived: Array) -> Array:
    """A follower that is parked sends nothing, and such rounds are left out."""
    delays = np.append(arrived, np.inf)[np.searchsorted(arrived, written)] - written
    return delays[delays < _LONGEST_DELAY]
