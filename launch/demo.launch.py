"""The simulator with every node, each in its own process, on emulated devices."""

import atexit
import shutil
import tempfile
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetLaunchConfiguration

from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.nodes.launching import node, recording, rviz, standard_arguments, this_computer_only
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import nodes_for, wired


def simulation(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    folder = Path(tempfile.mkdtemp(prefix="sitpaa-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    scenario = load_scenario(given["scenario"])
    config = wired(load_config(Path(given["params_file"])), given["scenario"], scenario, folder)
    save_config(config, folder / "demo.yaml")
    use_it = SetLaunchConfiguration("params_file", str(folder / "demo.yaml"))
    return [use_it, *map(node, nodes_for(scenario))]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *standard_arguments(namespace="sitpaa_demo"),
            DeclareLaunchArgument(
                "scenario", default_value="story", description="A name, YAML file or motion clip."
            ),
            this_computer_only(),
            OpaqueFunction(function=simulation),
            *recording(),
            rviz(),
        ]
    )
