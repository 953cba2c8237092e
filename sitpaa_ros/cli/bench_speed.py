"""`sitpaa bench speed`."""

import argparse
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.bench.speed.commands import COMMANDS, REPLAYS, Command
from sitpaa_ros.bench.speed.inputs import Run
from sitpaa_ros.bench.speed.offline import SITPAA, core_steps, cost
from sitpaa_ros.cli.options import add_config, count
from sitpaa_ros.config import Config, load_config, save_config
from sitpaa_ros.geometry import Array
from sitpaa_ros.nodes.network import has_ros, use_local_ros
from sitpaa_ros.sim.wiring import simulated_robot

_PARTS = "core", "replay", "commands", "graph", "soak"
_DELAY = "Last byte to cmd_vel: median and p99"
_OF_ANY_SIZE = {
    "replay": ("sitpaa replay --jsonl", REPLAYS),
    "commands": ("the other commands", COMMANDS),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=_PARTS, help="default: all but the soak")
    parser.add_argument(
        "--seconds", type=count, help="of the short inputs (360), each graph (60), the soak (1800)"
    )
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    config, seconds = simulated_robot(load_config(arguments.config)), arguments.seconds
    parts = [arguments.only] if arguments.only else _PARTS[:-1]
    with tempfile.TemporaryDirectory(prefix="sitpaa-") as temporary:
        if "core" in parts:
            print(_core(config), flush=True)
        for part, (title, commands) in _OF_ANY_SIZE.items():
            if part in parts:
                print(
                    _scaling(title, commands, config, seconds or 360, Path(temporary)), flush=True
                )
        if "graph" in parts and (arguments.only or has_ros()):
            print(_graph(config, seconds or 60, Path(temporary)))
        elif "graph" in parts:
            print("Leaving out the graph, which needs ROS 2: source scripts/setup.bash.")
        if "soak" in parts:
            print(_soak(config, seconds or 1800, Path(temporary)))


def _core(config: Config) -> str:
    rows = [[what, f"{1e3 * took:.3f} ms"] for what, took in core_steps(Run(config), config)]
    for what, command in (
        ("sitpaa --help", (*SITPAA, "--help")),
        ("import numpy", ("-c", "import numpy")),
    ):
        rows.append([what, f"{1e3 * min(cost(*command).seconds for _ in range(5)):.0f} ms"])
    return table("CPU time in Python, and to start", ["Step", "Time"], rows)


def _scaling(
    title: str, commands: Mapping[str, Command], config: Config, seconds: int, folder: Path
) -> str:
    story, rows, work = Run(config), [], folder / "work"
    save_config(config, folder / "robot.yaml")
    for kind, prepare in commands.items():
        costs = []
        for length in seconds, 10 * seconds:
            work.mkdir()
            command = prepare(story, length, work)
            costs.append(cost(*SITPAA, *command, "--config", folder / "robot.yaml"))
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
    return table(f"CPU time of {title}, start included", header, rows)


def _graph(config: Config, seconds: int, folder: Path) -> str:
    use_local_ros()
    from sitpaa_ros.nodes.bench.rig import BARE, NODES, OURS
    from sitpaa_ros.nodes.bench.timing import time_graph

    rows = []
    for layout, processes in ("a process each", [[one] for one in NODES]), ("one process", [NODES]):
        for name, program in ("ours", OURS), ("bare rclpy", BARE):
            timing = time_graph(program, processes, config, seconds, folder)
            cpu = sum(timing.cpu.values())
            sound = timing.cpu.get("acoustic_posture")
            rows.append(
                [
                    f"{name}, {layout}",
                    _delays(timing.delays),
                    "" if sound is None else percent(cpu - sound),
                    percent(cpu),
                    percent(timing.idle_cpu),
                    f"{timing.megabytes.max():.0f} MB",
                ]
            )
    header = ["Nodes", _DELAY, "CPU, UWB and radar", "With sound", "Idle", "Memory"]
    return table("The live graph on emulated devices", header, rows)


def _soak(config: Config, seconds: int, folder: Path) -> str:
    use_local_ros()
    from sitpaa_ros.nodes.bench.rig import NODES, OURS
    from sitpaa_ros.nodes.bench.timing import time_graph

    timing = time_graph(OURS, [[one] for one in (*NODES, "recorder")], config, seconds, folder)
    tenths = zip(
        np.array_split(timing.delays, 10), timing.megabytes, timing.open_files, strict=True
    )
    rows = [
        [f"{tenth * seconds / 10:g} s", _delays(delays), f"{megabytes:.1f} MB", f"{files:.0f}"]
        for tenth, (delays, megabytes, files) in enumerate(tenths, start=1)
    ]
    title = f"The live graph while it records; {timing.false_alarms} false fall alarms"
    return table(title, ["Up to", _DELAY, "Memory", "Open files"], rows)


def _delays(seconds: Array) -> str:
    return "{:.1f} and {:.1f} ms".format(*1e3 * np.percentile(seconds, [50, 99]))
