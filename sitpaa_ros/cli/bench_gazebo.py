"""`sitpaa bench gazebo`."""

import argparse
import tempfile
from pathlib import Path

import yaml

from sitpaa_ros.cli.options import add_config, count, seed
from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.network import use_local_ros
from sitpaa_ros.recordings.yaml_file import read_mapping
from sitpaa_ros.sim.gazebo.process import find_gazebo
from sitpaa_ros.sim.scenario import SHIPPED, load_scenario
from sitpaa_ros.sim.wiring import simulated_robot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scenario",
        nargs="?",
        default="door",
        help="a shipped scenario's name, or a YAML file; default: %(default)s",
    )
    parser.add_argument("--runs", type=count, default=10, help="default: %(default)s")
    parser.add_argument("--seed", type=seed, default=0, help="of the first run; the rest count up")
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    config, description = simulated_robot(load_config(arguments.config)), _read(arguments.scenario)
    find_gazebo()
    use_local_ros()
    from sitpaa_ros.nodes.bench.gazebo import run_in_gazebo

    clean = 0
    with tempfile.TemporaryDirectory(prefix="sitpaa-") as folder:
        scenario, parameters = Path(folder, "scenario.yaml"), Path(folder, "robot.yaml")
        save_config(config, parameters)
        for number in range(arguments.seed, arguments.seed + arguments.runs):
            scenario.write_text(yaml.safe_dump(description | {"seed": number}, sort_keys=False))
            end = run_in_gazebo(scenario, parameters)
            clean += end.arrived and not end.touched
            print(
                f"seed {number}: {'arrived' if end.arrived else 'did not arrive'}, "
                f"{end.gap:.2f} m away{' behind a wall' * end.wall_between}, "
                f"at {end.place[0]:.2f}, {end.place[1]:.2f}; "
                f"touched {', '.join(end.touched) or 'nothing'}; last reason {end.reason}",
                flush=True,
            )
    print(f"{clean} of {arguments.runs} arrived and touched nothing.")


def _read(name: str) -> dict[str, object]:
    """The seed also shapes the gait, so each run loads the description anew."""
    load_scenario(name)  # so that an error names the user's file
    path = {one.stem: one for one in SHIPPED.glob("*.yaml")}.get(name, Path(name).expanduser())
    if path.suffix.lower() == ".npz":
        raise InputError(f"{path}: a recorded clip has no walls to touch; give a YAML file")
    return read_mapping(path)
