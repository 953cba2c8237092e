"""`simulator`: a scenario in real time, behind emulated devices and a base that takes cmd_vel."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.body import BONES
from sitpaa_ros.config import load_config
from sitpaa_ros.messages.following import scan_fields
from sitpaa_ros.msg import Sound
from sitpaa_ros.nodes.acoustic_posture import sound_message
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.convert import header, pose_message
from sitpaa_ros.nodes.drawing import GREY, WHITE, Drawing
from sitpaa_ros.nodes.enabler import Enabler
from sitpaa_ros.nodes.velocity import subscribe_to_velocity
from sitpaa_ros.sim.devices import EmulatedDevices
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.settings import SimulatorSettings
from sitpaa_ros.sim.story_desk import StoryDesk
from sitpaa_ros.sim.world import STEP, World, rehearse

_SLOW_PERIOD = 0.097  # s, of scans, sound and markers; like real ones, out of step with the tags


class SimulatorNode(SitpaaNode[SimulatorSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("simulator", SimulatorSettings(), **options)
        settings = self.settings
        robot = load_config(Path(settings.robot).expanduser() if settings.robot else None)
        self.world = World(
            load_scenario(settings.scenario), robot, waiting=settings.enable_follower
        )
        rehearse()
        self.devices = EmulatedDevices(self.world, settings)
        self.desk = StoryDesk(self.world) if self.world.scenario.desk else None
        self._sounds = self.create_publisher(Sound, "acoustic/sound", 10)
        self.sends_odometry = True
        self._born = time.monotonic()
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._scans = self.create_publisher(LaserScan, "scan", 10)
        self._markers = self.create_publisher(MarkerArray, "simulator/markers", 1)
        stamped = settings.enable_stamped_cmd_vel
        subscribe_to_velocity(self, "cmd_vel", stamped, self.world.base.command)
        self.every(STEP, self._step)
        self.every(_SLOW_PERIOD, self._show)
        if settings.enable_follower:
            self._enabler = Enabler(self, then=self._start_story)

    def enable_again(self) -> None:
        self._enabler.again()

    def stop(self) -> None:
        self.devices.close()

    def _step(self) -> None:
        self.world.advance(time.monotonic() - self._born)
        pose, v, w = self.world.base.odometry
        odometry = Odometry(header=header(self.now(), "odom"), child_frame_id="base_link")
        odometry.pose.pose = pose_message(pose)
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = float(v), float(w)
        if self.sends_odometry:
            self._odometry.publish(odometry)
        self.devices.poll()

    def _show(self) -> None:
        if self.world.scenario.scan:
            stamp = header(self.now(), "base_link")
            self._scans.publish(LaserScan(header=stamp, **scan_fields(self.world.scan())))
        if self.desk and len(samples := self.desk.poll()):
            first = self.now() - len(samples) / RATE
            self._sounds.publish(sound_message(first, "microphone", samples))
        if self._markers.get_subscription_count():
            self._markers.publish(self._truth(header(self.now(), "odom")))

    def _truth(self, stamp: Header) -> MarkerArray:
        drawing, walls = Drawing(stamp), self.world.room.segments
        bones = self.world.bodies()[:, BONES].reshape(-1, 3)
        lines = [drawing.add("people", Marker.LINE_LIST, WHITE, (0.04,), points=bones)]
        if len(walls):
            ends = walls.reshape(-1, 2)
            lines.append(drawing.add("walls", Marker.LINE_LIST, GREY, (0.06,), points=ends))
        if len(posts := self.world.room.circles):
            places = posts[:, :2]
            lines.append(drawing.add("posts", Marker.SPHERE_LIST, GREY, (0.06,) * 3, points=places))
        base = self.world.base
        for marker in lines:  # the world, as it lies in the drifting odometry frame
            marker.pose = pose_message(base.odometry.pose.compose(base.pose.inverse()))
        return drawing.array

    def _start_story(self) -> None:
        self.world.start = min(self.world.start, self.world.t)
