"""`radar_bridge`: a board's ports, or another driver's clouds -> points and spots."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2

from sitpaa_ros.devices.radar.board import Board
from sitpaa_ros.errors import InputError
from sitpaa_ros.messages import seconds
from sitpaa_ros.messages.following import odometry_of
from sitpaa_ros.messages.radar import cloud_points, scene_of
from sitpaa_ros.msg import PointCloudSpotArray
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import header
from sitpaa_ros.nodes.radar_messages import cloud_message, scene_message
from sitpaa_ros.radar.bridge import Bridge
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.tracker import warm_up

_CLOUD_AGE = 1.0  # s
_BACKLOG = 50  # frames


class RadarBridgeNode(SitpaaNode[RadarBridgeSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("radar_bridge", RadarBridgeSettings(), **options)
        warm_up()
        self._bridge = Bridge(self.settings)
        self._faults: dict[str, str | None] = {}
        self.on_time_jump()

        self._points = self.create_publisher(PointCloud2, "radar/points", 10)
        self._spots = self.create_publisher(PointCloudSpotArray, "radar/spots", 10)
        sensor_data = qos_profile_sensor_data
        self.create_subscription(
            PointCloudSpotArray, "radar/witness", self._on_witness, sensor_data
        )
        if self.settings.on_robot:
            self.create_subscription(Odometry, "odom", self._on_odometry, sensor_data)

        self._board: Board | None = None
        if self.settings.data_port:
            self._arrived: deque[tuple[float, Frame]] = deque(maxlen=_BACKLOG)
            self._wake = self.create_guard_condition(self._take_arrived)
            self._board = Board(self.settings, self._on_frames)
        else:
            self.create_subscription(
                PointCloud2, "radar/driver_points", self._on_cloud, sensor_data
            )

    def on_time_jump(self) -> None:
        self._bridge.reset()
        self._heard = -math.inf

    def stop(self) -> None:
        if self._board:
            self._board.close()

    def health(self) -> Mapping[str, Health]:
        parts = {part: Health(fault) for part, fault in self._faults.items()}
        if board := self._board:
            values = {**vars(board.decoder.counts), "configured_here": board.console.configured}
            parts["board"] = Health(board.fault(), values, self.settings.data_port)
        elif self.now() - self._heard > _CLOUD_AGE:
            parts["driver"] = Health("no clouds on radar/driver_points; remap it, or set data_port")
        return parts

    def _on_frames(self, frames: list[Frame]) -> None:
        """Runs on the port's thread. Frames that arrive together were measured a period apart."""
        now = self.now()
        for later, frame in zip(reversed(range(len(frames))), frames, strict=True):
            self._arrived.append((now - later * self.settings.frame_period, frame))
        self._wake.trigger()

    def _take_arrived(self) -> None:
        while self._arrived:
            self._take(*self._arrived.popleft())

    def _on_cloud(self, cloud: PointCloud2) -> None:
        self._heard, self._faults["driver"] = self.now(), None
        try:
            frame = Frame(cloud_points(cloud))
        except InputError as error:
            self._faults["driver"] = str(error)
            return
        self._take(seconds(cloud.header.stamp) or self._heard, frame)

    def _take(self, t: float, frame: Frame) -> None:
        scene = self._bridge.step(max(t, 0.0), frame)
        self._faults["spots"] = scene.fault or None
        self._spots.publish(scene_message(scene, self.settings.fixed_frame))
        self._points.publish(
            cloud_message(header(scene.t, self.settings.radar_frame), frame.points)
        )

    def _on_odometry(self, message: Odometry) -> None:
        if self._is_in_fixed_frame("odometry", message.header.frame_id):
            self._bridge.add_odometry(odometry_of(message))

    def _on_witness(self, message: PointCloudSpotArray) -> None:
        if self._is_in_fixed_frame("witness", message.header.frame_id):
            self._bridge.veto.hear(scene_of(message))

    def _is_in_fixed_frame(self, part: str, frame: str) -> bool:
        fixed = self.settings.fixed_frame
        self._faults[part] = None if frame == fixed else f"in {frame!r}; fixed_frame is {fixed!r}"
        return frame == fixed
