"""Seated posture from a speaker and a microphone, alone."""

from launch import LaunchDescription

from sitpaa_ros.nodes.launching import node, standard_arguments


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*standard_arguments("acoustic.yaml"), node("acoustic_posture")])
