"""Timing the live graph, or its bare baseline, while a person walks laps."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Array
from sitpaa_ros.nodes.bench.rig import BARE, OURS, WALKING_SPEED, rig
from sitpaa_ros.sim.devices import TAG_B
from sitpaa_ros.sim.pans import PansTag

_WARM_UP, _LONGEST_IDLE = 6.0, 15.0  # s
_LONGEST_DELAY = 0.095  # s; a later command may belong to the next round
_LAP, _LAP_LENGTH = [[4, 0], [4, 4], [0, 4], [0, 0]], 14.0  # m, with the corners rounded


class Timing(NamedTuple):
    delays: Array  # s from each round's last byte to its command
    cpu: dict[str, float]  # share of one core, by each process's first node
    idle_cpu: float  # the same for all of them, with every device and topic silent
    megabytes: Array  # of all processes, after each tenth of the time
    open_files: Array
    false_alarms: int


def time_graph(
    program: str, processes: Sequence[Sequence[str]], config: Config, seconds: float, folder: Path
) -> Timing:
    """`processes` names the nodes of each process."""
    streaming = {"enable_follower": program == OURS, "already_streaming": True}
    config = replace(config, simulator=config.simulator.updated(streaming))
    laps = _LAP * round(seconds * WALKING_SPEED / _LAP_LENGTH + 2)
    with rig(config, laps, folder) as bench, (folder / "arrivals").open("w") as arrivals:
        for nodes in processes:
            bench.start(*nodes, program=program)
        timed = dict(bench.processes)
        bench.start("stopwatch", program=BARE, output=arrivals.fileno())
        bench.wait(lambda: arrivals.tell(), "no command came; try sitpaa demo")
        bench.run(_WARM_UP)

        written: list[float] = []
        sizes: list[Array] = []
        later_tag = bench.simulator.devices.plugged[TAG_B]
        assert isinstance(later_tag, PansTag)
        later_tag.on_report = lambda: written.append(time.monotonic())

        def walk() -> None:
            for _ in range(10):
                bench.run(seconds / 10)
                each = [(one.memory_info().rss / 1e6, one.num_fds()) for one in timed.values()]
                sizes.append(np.sum(each, axis=0))

        cpu = _cpu_shares(timed, walk)
        idle = _cpu_shares(timed, partial(time.sleep, min(seconds / 4, _LONGEST_IDLE)))
    delays = _delays(np.array(written), np.loadtxt(folder / "arrivals", ndmin=1))
    megabytes, open_files = np.transpose(sizes)
    return Timing(delays, cpu, sum(idle.values()), megabytes, open_files, bench.false_alarms)


def _cpu_shares(
    processes: dict[str, psutil.Process], during: Callable[[], None]
) -> dict[str, float]:
    for process in processes.values():
        process.cpu_percent()
    during()
    return {name: process.cpu_percent() / 100 for name, process in processes.items()}


def _delays(written: Array, arrived: Array) -> Array:
    """A follower that is parked sends nothing, and such rounds are left out."""
    delays = np.append(arrived, np.inf)[np.searchsorted(arrived, written)] - written
    return delays[delays < _LONGEST_DELAY]
