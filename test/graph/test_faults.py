"""Devices, odometry and the disk fail while the robot drives. This test plays the world."""

import os
import resource
import time

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from ros_graph import RosGraph
from sitpaa_ros.msg import FollowerStatus, PostureState
from std_srvs.srv import SetBool

from sitpaa_ros.config import Config
from sitpaa_ros.nodes.convert import header, pose_message
from sitpaa_ros.nodes.velocity import subscribe_to_velocity
from sitpaa_ros.sim.devices import EmulatedDevices
from sitpaa_ros.sim.radar.mounts import ROBOT
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.world import World

UWB = "uwb_ranging", "leg_state", "follower"
STORY = "person: {speed: 0.42, does: [{stand: 1}, {walk: [100, 0]}]}"


class Stage:
    def __init__(self, ros, folder, nodes, radar=False, **more):
        folder.mkdir(exist_ok=True)
        (folder / "story.yaml").write_text(STORY)
        names = ["port_a", "port_b", *["command_port", "data_port"] * radar]
        ports = {name: str(folder / name) for name in names}
        self.ros, self.fault = ros, None
        self.world = World(load_scenario(str(folder / "story.yaml")), waiting=True)
        self._settings, self._born = Config().simulator.updated(ports), time.monotonic()
        self.devices = EmulatedDevices(self.world, self._settings)
        self.statuses = ros.listen(FollowerStatus, "follower/status")
        self.diagnostics = ros.listen(DiagnosticArray, "/diagnostics")
        self._odometry = ros.probe.create_publisher(Odometry, "odom", 10)
        subscribe_to_velocity(ros.probe, "cmd_vel", False, self.world.base.command)
        ros.probe.create_timer(0.02, self._step)
        mount = {name: getattr(ROBOT, name) for name in ("on_robot", "height", "tilt", "mount_x")}
        self.process = ros.start(*nodes, left_id="0C25", right_id="820C", **ports, **mount, **more)

    def _step(self):
        self.world.advance(time.monotonic() - self._born)
        if self.fault != "odometry stops":
            odometry = Odometry(header=header(time.time(), "odom"))
            odometry.pose.pose = pose_message(self.world.base.odometry)
            self._odometry.publish(odometry)
        if self.fault == "noise":
            for tag in self.devices.tags:
                tag.write(os.urandom(40))
        elif self.fault not in ("frozen", "unplugged"):
            self.devices.poll()

    def drive(self):
        self.ros.wait(lambda: self.ros.call(SetBool, "follower/enable", data=True).success)
        self.world.start = self.world.t
        self.wait_until_driving()

    def wait_until_driving(self):
        self.ros.wait(lambda: self.world.base.v > 0.2)

    def replug(self):
        self.devices = EmulatedDevices(self.world, self._settings)

    def wait_for_diagnosis(self, words):
        self.diagnostics.clear()
        self.ros.wait(
            lambda: any(words in one.message for a in self.diagnostics for one in a.status)
        )


def test_it_stops_says_why_and_recovers(ros, tmp_path):
    stage = Stage(ros, tmp_path, UWB)
    stage.drive()
    for fault, reason in (
        ("odometry stops", "stale_odometry"),
        ("noise", "stale_leg_state"),
        ("frozen", "stale_leg_state"),
        ("unplugged", "stale_leg_state"),
    ):
        stage.fault = fault
        if fault == "unplugged":
            stage.devices.close()
            stage.wait_for_diagnosis("no such port")
        ros.wait(lambda r=reason: stage.statuses[-1].reason == r and stage.world.base.v == 0)
        if fault == "unplugged":
            stage.replug()
        stage.fault = None
        stage.wait_until_driving()
    stage.devices.close()


def test_it_goes_on_without_the_radar_and_without_a_disk(ros, tmp_path):
    nodes = *UWB, "radar_bridge", "radar_posture", "recorder"
    stage = Stage(ros, tmp_path, nodes, radar=True, record=str(tmp_path / "bag"))
    postures = ros.listen(PostureState, "radar/posture")
    ros.wait(lambda: postures, timeout=120)
    stage.drive()
    resource.prlimit(stage.process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
    stage.wait_for_diagnosis("free some space")
    radar, stage.devices.radar = stage.devices.radar, None
    radar.close()
    stage.wait_for_diagnosis("no such port")
    stage.wait_until_driving()

    stage.devices.close()
    stage.replug()
    postures.clear()
    ros.wait(lambda: postures)
    stage.wait_until_driving()
    stage.devices.close()


def test_two_robots_in_two_namespaces_keep_apart(ros, tmp_path):
    (tmp_path / "other").mkdir()
    other_ros = RosGraph(tmp_path / "other")
    ros.probe.create_timer(0.01, lambda: other_ros.spin(0.005))
    try:
        ours, other = Stage(ros, tmp_path, UWB), Stage(other_ros, tmp_path / "other", UWB)
        other.world.start = 0.0
        ours.drive()
        ros.wait(lambda: len(other.statuses) > 30)
        assert {status.reason for status in other.statuses} == {"disabled"}
        assert other.world.base.pose.x == 0
    finally:
        other_ros.close()
