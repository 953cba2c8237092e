"""`sitpaa bench speed`."""

import argparse
import importlib.util
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.bench.speed.inputs import WRITERS, Run
from sitpaa_ros.bench.speed.offline import SITPAA, core_steps, cost
from sitpaa_ros.cli.options import add_config, count
from sitpaa_ros.config import Config, load_config, save_config
from sitpaa_ros.nodes.network import loopback_only
from sitpaa_ros.sim.wiring import simulated_robot

_PARTS = "core", "replay", "graph", "soak"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=_PARTS, help="default: all but the soak")
    parser.add_argument(
        "--seconds", type=count, help="of the short replay (360), each graph (60), the soak (1800)"
    )
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    config, seconds = simulated_robot(load_config(arguments.config)), arguments.seconds
    parts = [arguments.only] if arguments.only else _PARTS[:-1]
    with tempfile.TemporaryDirectory(prefix="sitpaa-") as temporary:
        if "core" in parts:
            print(_core(config), flush=True)
        if "replay" in parts:
            print(_replay(config, seconds or 360, Path(temporary)), flush=True)
        if {"graph", "soak"} & set(parts):
            print(_graph(config, seconds, Path(temporary), soak="soak" in parts))


def _core(config: Config) -> str:
    rows = [[what, f"{1e3 * took:.3f} ms"] for what, took in core_steps(Run(config), config)]
    for what, command in (
        ("sitpaa --help", (*SITPAA, "--help")),
        ("import numpy", ("-c", "import numpy")),
    ):
        rows.append([what, f"{1e3 * min(cost(*command).seconds for _ in range(5)):.0f} ms"])
    return table("CPU time in Python, and to start", ["Step", "Time"], rows)


def _replay(config: Config, seconds: int, folder: Path) -> str:
    story, rows, work = Run(config), [], folder / "work"
    save_config(config, folder / "robot.yaml")
    for kind, write in WRITERS.items():
        costs = []
        for length in seconds, 10 * seconds:
            work.mkdir()
            paths = write(story, length, work / "input")
            costs.append(
                cost(*SITPAA, "replay", *paths, "--config", folder / "robot.yaml", "--jsonl")
            )
            shutil.rmtree(work)
        short, long = costs
        times = (
            f"{short.seconds:.1f} s",
            f"{long.seconds:.1f} s",
            f"{long.seconds / short.seconds:.1f}",
        )
        memory = f"{short.megabytes:.0f} and {long.megabytes:.0f} MB"
        rows.append([kind, *times, f"{10 * seconds / long.seconds:.0f}", memory])
    header = ["Input", f"{seconds} s", f"{10 * seconds} s", "Ratio", "Times real time", "Memory"]
    return table("CPU time of sitpaa replay --jsonl, start included", header, rows)


def _graph(config: Config, seconds: int | None, folder: Path, *, soak: bool) -> str:
    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("sitpaa_ros.msg")):
        return "Leaving out the graph, which needs ROS 2: source scripts/setup.bash."
    os.environ.update([loopback_only()])
    from sitpaa_ros.nodes.timing import BARE, SEPARATE, TOGETHER, time_graph

    rows = []
    for kind in [SEPARATE] if soak else [BARE, SEPARATE, TOGETHER]:
        delays, cpu, memory, files = time_graph(
            kind, config, seconds or (1800 if soak else 60), folder
        )
        thirds = np.array_split(delays, 3)
        spread = [*np.percentile(delays, [50, 99]), np.median(thirds[0]), np.median(thirds[-1])]
        without_sound = sum(share for name, share in cpu.items() if name != "acoustic_posture")
        rows.append(
            [
                kind,
                "{:.1f} and {:.1f} ms ({:.1f} to {:.1f})".format(*1e3 * np.array(spread)),
                "" if kind == TOGETHER else percent(without_sound),
                percent(sum(cpu.values())),
                "{:.0f} to {:.0f} MB".format(*memory),
                "{} to {}".format(*files),
            ]
        )
    delay = "Last byte to cmd_vel: median and p99 (early to late median)"
    header = ["Graph", delay, "CPU, UWB and radar", "With sound", "Memory", "Open files"]
    return table("The live graph on emulated devices", header, rows)
