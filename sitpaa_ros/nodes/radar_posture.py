"""`radar_posture`: spots -> each person's posture, and fall alarms."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from visualization_msgs.msg import MarkerArray

from sitpaa_ros.messages.radar import scene_of
from sitpaa_ros.models.radar import load_monitor
from sitpaa_ros.msg import PointCloudSpotArray, PostureState
from sitpaa_ros.nodes.acknowledgements import share_acknowledgements
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.radar_markers import markers
from sitpaa_ros.nodes.radar_messages import posture_messages
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.radar.tracker import warm_up

_SPOTS_AGE = 1.0  # s


class RadarPostureNode(SitpaaNode[RadarPostureSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("radar_posture", RadarPostureSettings(), **options)
        self._monitor = load_monitor(self.settings)
        self._monitor.step(warm_up())
        self._fallen: dict[int, Person] = {}
        self.on_time_jump()
        self._postures = self.create_publisher(PostureState, "radar/posture", 50)
        self._markers = self.create_publisher(MarkerArray, "radar/markers", 1)
        self.create_subscription(
            PointCloudSpotArray, "radar/spots", self._on_spots, qos_profile_sensor_data
        )
        share_acknowledgements(self, "radar/clear_falls", self._settle)

    def on_time_jump(self) -> None:
        self._monitor.reset()
        self._heard, self._fault = -math.inf, ""

    def health(self) -> Mapping[str, Health]:
        silent = self.now() - self._heard > _SPOTS_AGE
        fault = "no spots; see radar_bridge's diagnostics" if silent else self._fault
        places = "; ".join(map(_place, self._fallen.values()))
        return {
            "spots": Health(fault or None),
            "falls": Health(f"a fall is not over: {places}" if places else None),
        }

    def _on_spots(self, message: PointCloudSpotArray) -> None:
        scene = scene_of(message)
        people = self._monitor.step(scene)
        for state in posture_messages(message.header, people, scene.fault):
            self._postures.publish(state)
        if self._markers.get_subscription_count():
            self._markers.publish(markers(message.header, people, scene.spots))

        self._heard, self._fault = self.now(), scene.fault
        fallen = {one.id: self._fallen.get(one.id, one) for one in people if one.fall}
        for number in fallen.keys() - self._fallen.keys():
            self.get_logger().error(f"FALL: {_place(fallen[number])}")
        self._fallen = fallen

    def _settle(self) -> str:
        self._fallen = {}
        return f"cleared {self._monitor.acknowledge()}"


def _place(person: Person) -> str:
    return f"spot {person.id} at x {person.x:.1f} m, y {person.y:.1f} m"
