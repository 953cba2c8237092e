"""Follow a person on a robot. It starts disabled."""

from launch import LaunchDescription

from sitpaa_ros.nodes.launching import node, recording, rviz, standard_arguments, switch


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *standard_arguments(),
            switch("radar", False, "The robot has a radar."),
            switch("acoustic", False, "Run the acoustic node too."),
            node("uwb_ranging"),
            node("leg_state"),
            node("follower"),
            node("radar_bridge", when="radar"),
            node("radar_posture", when="radar"),
            node("acoustic_posture", when="acoustic"),
            *recording(),
            rviz(),
        ]
    )
