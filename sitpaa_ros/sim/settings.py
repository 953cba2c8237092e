"""Settings of `simulator`."""

from dataclasses import dataclass

from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import Settings, setting


@dataclass(frozen=True)
class SimulatorSettings(Settings):
    scenario: str = setting("errand", "A shipped scenario's name, a YAML file or a motion clip.")
    robot: str = setting("", "A parameter file whose baseline, mounts and radius the robot has.")
    port_a: str = setting("", "Where the left emulated module's port appears.")
    port_b: str = setting("", "Where the right emulated module's port appears.")
    command_port: str = setting("", "Where an emulated radar's command port appears.")
    data_port: str = setting("", "Where its data port appears; empty is no radar.")
    already_streaming: bool = setting(False, "The devices need no setting up by a driver.")
    enable_stamped_cmd_vel: bool = setting(False, "The base takes TwistStamped instead of Twist.")
    enable_follower: bool = setting(False, "Enable the follower once, and only then start.")

    def check(self) -> None:
        if bool(self.command_port) != bool(self.data_port):
            raise InputError("an emulated radar needs both command_port and data_port")
