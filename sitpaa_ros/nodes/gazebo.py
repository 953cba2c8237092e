"""`gazebo`: a scenario in Gazebo -> its clock, odometry, scans and ranges. It takes cmd_vel."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan

from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.messages.following import ranges_fields, scan_fields
from sitpaa_ros.msg import LegDistances
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.convert import header, pose_message, stamp
from sitpaa_ros.nodes.enabler import Enabler
from sitpaa_ros.nodes.velocity import subscribe_to_velocity
from sitpaa_ros.settings import Settings, setting
from sitpaa_ros.sim.gazebo.world import STEP, GazeboWorld
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.world import rehearse


@dataclass(frozen=True)
class GazeboSettings(Settings):
    scenario: str = setting("door", "A shipped scenario's name, a YAML file or a motion clip.")
    robot: str = setting("", "A parameter file whose baseline and mounts the robot has.")


class GazeboNode(SitpaaNode[GazeboSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("gazebo", GazeboSettings(), **options)
        if self.get_namespace() == "/" or not self.get_parameter("use_sim_time").value:
            raise InputError("gazebo: it enables a follower, so start it with gazebo.launch.py")
        robot = load_config(Path(self.settings.robot).expanduser() if self.settings.robot else None)
        rehearse()
        self.world = GazeboWorld(load_scenario(self.settings.scenario), robot, waiting=True)
        self.last_round: Ranges | None = None  # that was sent
        self._measured: Ranges | None = None
        self._uwb_frame = robot.uwb_ranging.uwb_frame
        self._time = self.create_publisher(Clock, "/clock", 1)
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._scans = self.create_publisher(LaserScan, "scan", 10)
        self._distances = self.create_publisher(LegDistances, "legs/distances", 10)
        stamped = robot.follower.enable_stamped_cmd_vel
        subscribe_to_velocity(self, "cmd_vel", stamped, self.world.base.command)
        self.every(STEP, self._step)
        self._enabler = Enabler(self, then=self._start_story)

    def stop(self) -> None:
        self.world.close()

    def _step(self) -> None:
        world, touched = self.world, set(self.world.touched)
        world.step()
        for name in set(world.touched) - touched:
            self.get_logger().warning(f"the robot has touched {name}")
        self._time.publish(Clock(clock=stamp(world.t)))
        pose, v, w = world.base.odometry
        odometry = Odometry(header=header(world.t, "odom"), child_frame_id="base_link")
        odometry.pose.pose = pose_message(pose)
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = float(v), float(w)
        self._odometry.publish(odometry)
        if scan := world.new_scan:
            self._scans.publish(LaserScan(header=header(scan.t, "laser"), **scan_fields(scan)))
        self._range()

    def _range(self) -> None:
        """A round takes two steps: one measures it, and the next delivers it."""
        if ranges := self._measured:
            made = header(ranges.t, self._uwb_frame)
            self._distances.publish(LegDistances(header=made, **ranges_fields(ranges)))
            self.last_round, self._measured = ranges, None
        else:
            world = self.world
            self._measured = Ranges.of(world.t, world.ranges(), world.robot.baseline)

    def _start_story(self) -> None:
        self.world.start = self.world.t
