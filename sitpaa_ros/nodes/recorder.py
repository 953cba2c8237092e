"""`recorder`: every input and decision -> a bag that outlasts a power loss."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import message_class
from sitpaa_ros.nodes.qos import DEEP, subscribe_to_latch
from sitpaa_ros.recordings.bag_series import BagSeries
from sitpaa_ros.recordings.bag_settings import RecorderSettings
from sitpaa_ros.recordings.bag_topics import TOPICS

# They may have been set before a bag began.
_LATCHES = "emergency_stop", "follower/emergency_stop", "fall_alarm"


class RecorderNode(SitpaaNode[RecorderSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("recorder", RecorderSettings(), **options)
        if not self.settings.record:
            raise InputError("recorder: set record to the bag's folder")
        self._bags = BagSeries(Path(self.settings.record).expanduser(), self.get_logger().info)
        for topic, kind in TOPICS.items():
            # Under its own name, whatever it is remapped to, so that replay finds it.
            name = f"{self.get_namespace().rstrip('/')}/{topic}"
            write = partial(self._write, name, kind, topic in _LATCHES)
            if topic in _LATCHES:
                subscribe_to_latch(self, message_class(kind), topic, write, raw=True)
            else:
                self.create_subscription(message_class(kind), topic, write, DEEP, raw=True)
        self.every(1.0, lambda: self._bags.save(self.get_clock().now().nanoseconds))

    def stop(self) -> None:
        self._bags.close()

    def health(self) -> Mapping[str, Health]:
        return {"bag": Health(self._bags.fault, hardware_id=str(self._bags.path))}

    def _write(self, topic: str, kind: str, latched: bool, serialised: bytes) -> None:
        nanoseconds = self.get_clock().now().nanoseconds
        self._bags.write(topic, kind, nanoseconds, serialised, latched=latched)
