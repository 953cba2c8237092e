"""What the launch files share: the usual arguments, and how they reach a node."""

from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetEnvironmentVariable
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from sitpaa_ros.config import load_config
from sitpaa_ros.nodes.network import loopback_only

CONFIG = Path(get_package_share_directory("sitpaa_ros"), "config")


def switch(name: str, default: bool, description: str) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(
        name,
        default_value=str(default).lower(),
        description=description,
        choices=["true", "false", "True", "False"],
    )


def standard_arguments(
    params_file: str = "sitpaa.yaml", *, namespace: str = "", use_sim_time: bool = False
) -> list[Action]:
    """`params_file` is the default, in the package's `config` folder."""
    return [
        DeclareLaunchArgument("namespace", default_value=namespace, description="Of every node."),
        DeclareLaunchArgument(
            "params_file", default_value=str(CONFIG / params_file), description="The settings."
        ),
        DeclareLaunchArgument("log_level", default_value="info", description="Of every node."),
        switch("use_sim_time", use_sim_time, "Take the time from /clock."),
        switch("use_respawn", False, "Restart a node that dies. A follower restarts disabled."),
        switch("visualize", False, "Start RViz."),
        OpaqueFunction(function=_check_settings),
    ]


def _check_settings(context: LaunchContext) -> None:
    """ROS would pass over a misspelt node without a word, and with it a speed limit."""
    given = context.launch_configurations
    load_config(Path(given["params_file"]), given["namespace"].strip("/"))


def node(name: str, *, when: str | None = None, **parameters: Any) -> Node:
    """Start one of our nodes; with `when`, only if that switch is on."""
    return Node(
        package="sitpaa_ros",
        executable=name,
        name=name,  # without it, the file's settings would override `parameters`
        namespace=LaunchConfiguration("namespace"),
        # A plain name that is no file would only draw a warning, and the defaults would apply.
        ros_arguments=["--params-file", LaunchConfiguration("params_file")],
        arguments=["--ros-args", "--log-level", LaunchConfiguration("log_level")],
        parameters=[{"use_sim_time": typed("use_sim_time", bool), **parameters}],
        respawn=LaunchConfiguration("use_respawn"),
        respawn_delay=2.0,
        output="screen",
        condition=IfCondition(LaunchConfiguration(when)) if when else None,
    )


def recording() -> list[Action]:
    """The argument `record`, and the node that it starts."""

    def start(context: LaunchContext) -> list[Action]:
        wanted = context.launch_configurations["record"]
        return [node("recorder", record=typed("record", str))] if wanted else []

    return [
        DeclareLaunchArgument("record", default_value="", description="A folder for a new bag."),
        OpaqueFunction(function=start),
    ]


def this_computer_only() -> Action:
    """For launch files that enable a follower themselves."""
    return SetEnvironmentVariable(*loopback_only())


def typed(argument: str, kind: type) -> ParameterValue:
    """Pass a launch argument on as a parameter."""
    return ParameterValue(LaunchConfiguration(argument), value_type=kind)


def rviz() -> Node:
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=LaunchConfiguration("namespace"),
        arguments=["-d", str(CONFIG / "sitpaa.rviz")],
        parameters=[{"use_sim_time": typed("use_sim_time", bool)}],
        condition=IfCondition(LaunchConfiguration("visualize")),
    )
