"""`sitpaa bench faults`."""

import argparse
import math
import tempfile
from pathlib import Path

from sitpaa_ros.bench.scores import table
from sitpaa_ros.cli.options import add_config
from sitpaa_ros.config import load_config
from sitpaa_ros.nodes.network import use_local_ros
from sitpaa_ros.settings import refuse_unknown
from sitpaa_ros.sim.wiring import simulated_robot

_HEADER = ["Fault", "Zero command", "At rest", "Reason", "All well again"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "groups", nargs="*", help="of uwb, radar, sound, recording, clock; default: all"
    )
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    config = simulated_robot(load_config(arguments.config))
    use_local_ros()
    from sitpaa_ros.nodes.bench.faults import FAULTS
    from sitpaa_ros.nodes.bench.trial import provoke

    refuse_unknown("group", arguments.groups, FAULTS)
    for group in arguments.groups or FAULTS:
        with tempfile.TemporaryDirectory(prefix="sitpaa-") as folder:
            rows = [
                [
                    one.fault.name,
                    _seconds(one.zero_command) if one.fault.stops else "",
                    _seconds(one.at_rest) if one.at_rest < math.inf else "goes on",
                    one.reason,
                    f"{one.recovery:.1f} s" + ", after an enable" * one.needed_enable,
                ]
                for one in provoke(group, config, Path(folder))
            ]
        print(table(f"Faults while the robot drives: {group}", _HEADER, rows), flush=True)


def _seconds(value: float) -> str:
    return f"{value:.2f} s" if math.isfinite(value) else "none"
