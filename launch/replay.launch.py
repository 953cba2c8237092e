"""Play a bag's inputs through the live nodes, on the bag's time and away from any robot."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument

from sitpaa_ros.nodes.launching import (
    node,
    rviz,
    standard_arguments,
    switch,
    this_computer_only,
    typed,
)


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *standard_arguments(namespace="sitpaa_replay", use_sim_time=True),
            DeclareLaunchArgument("bag", description="A bag's folder or file."),
            switch("loop", False, "Start again at the bag's end."),
            switch("radar", False, "The bag has a radar's spots or points."),
            switch("acoustic", False, "The bag has sound."),
            this_computer_only(),
            node("leg_state"),
            node(
                "follower",
                keep_fall_alarm=False,
                keep_emergency_stop=False,
                stop_topics=["emergency_stop", "player/emergency_stop"],
            ),
            node("radar_bridge", when="radar", data_port="", command_port=""),
            node("radar_posture", when="radar"),
            node("acoustic_posture", when="acoustic", sound_source="topic"),
            node("player", bag=typed("bag", str), loop=typed("loop", bool)),
            rviz(),
        ]
    )
