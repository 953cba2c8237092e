"""The leg state and follower nodes, driving a robot in Gazebo by Gazebo's clock."""

import atexit
import shutil
import tempfile
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetLaunchConfiguration

from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.nodes.launching import node, recording, rviz, standard_arguments, this_computer_only
from sitpaa_ros.sim.gazebo.process import find_gazebo
from sitpaa_ros.sim.wiring import simulated_robot


def simulation(context: LaunchContext) -> list[Action]:
    find_gazebo()
    given = context.launch_configurations
    folder = Path(tempfile.mkdtemp(prefix="sitpaa-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    robot = folder / "robot.yaml"
    save_config(simulated_robot(load_config(Path(given["params_file"]))), robot)
    return [
        SetLaunchConfiguration("params_file", str(robot)),
        node("gazebo", scenario=given["scenario"], robot=str(robot)),
        node("leg_state"),
        node("follower"),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *standard_arguments(namespace="sitpaa_gazebo", use_sim_time=True),
            DeclareLaunchArgument(
                "scenario", default_value="door", description="A name, YAML file or motion clip."
            ),
            this_computer_only(),
            OpaqueFunction(function=simulation),
            *recording(),
            rviz(),
        ]
    )
