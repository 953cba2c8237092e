"""Which nodes a scenario needs, and the settings that join them to the emulated devices."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.sim.devices import LEFT_ID, RIGHT_ID
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.scenario import Scenario


def nodes_for(scenario: Scenario) -> list[str]:
    radar = ["radar_bridge", "radar_posture"] if scenario.radar else []
    desk = ["acoustic_posture"] if scenario.desk else []
    return ["uwb_ranging", "leg_state", "follower", *radar, *desk, "simulator"]


def simulated_robot(config: Config) -> Config:
    """Keep the user's methods, limits and mounts, but describe the simulator's own devices."""
    tags = {"left_id": LEFT_ID, "right_id": RIGHT_ID, "baseline": config.uwb_ranging.baseline}
    return replace(
        config,
        uwb_ranging=Config().uwb_ranging.updated(tags),
        leg_state=config.leg_state.updated({"fixed_sensor": False}),
        follower=config.follower.updated({"keep_fall_alarm": False, "keep_emergency_stop": False}),
        radar_bridge=Robot.of(config).radar,
        acoustic_posture=config.acoustic_posture.updated({"sound_source": "topic"}),
    )


def wired(config: Config, name: str, scenario: Scenario, folder: Path) -> Config:
    """Put the emulated ports of the scenario called `name`, and its robot, in the folder."""
    config = simulated_robot(config)
    save_config(config, robot := folder / "robot.yaml")
    uwb = {port: str(folder / port) for port in ("port_a", "port_b")}
    radar = {port: str(folder / port) for port in ("command_port", "data_port") if scenario.radar}
    stamped = {"enable_stamped_cmd_vel": config.follower.enable_stamped_cmd_vel}
    simulator = {"scenario": name, "robot": str(robot), "enable_follower": True}
    return replace(
        config,
        uwb_ranging=config.uwb_ranging.updated(uwb),
        radar_bridge=config.radar_bridge.updated(radar),
        simulator=Config().simulator.updated(simulator | uwb | radar | stamped),
    )
