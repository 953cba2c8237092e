"""The radar chain alone, as a room monitor."""

from launch import LaunchDescription

from sitpaa_ros.nodes.launching import node, rviz, standard_arguments


def generate_launch_description() -> LaunchDescription:
    nodes = node("radar_bridge"), node("radar_posture"), rviz()
    return LaunchDescription([*standard_arguments("radar_wall.yaml"), *nodes])
