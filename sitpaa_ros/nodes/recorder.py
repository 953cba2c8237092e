"""`recorder`: every input and decision -> a bag that outlasts a power loss."""

from __future__ import annotations

import itertools
import sqlite3
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import message_class
from sitpaa_ros.nodes.qos import DEEP
from sitpaa_ros.recordings.bag_settings import RecorderSettings
from sitpaa_ros.recordings.bag_topics import TOPICS
from sitpaa_ros.recordings.bag_writer import BagWriter


class RecorderNode(SitpaaNode[RecorderSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("recorder", RecorderSettings(), **options)
        if not self.settings.record:
            raise InputError("recorder: set record to the bag's folder")
        wanted = Path(self.settings.record).expanduser()
        names = (wanted if n == 1 else Path(f"{wanted}_{n}") for n in itertools.count(1))
        self.path = next(path for path in names if not path.exists())
        self._bag, self._fault = BagWriter(self.path), ""
        self.get_logger().info(f"recording to {self.path}")
        for topic, kind in TOPICS.items():
            # Under its own name, whatever it is remapped to, so that replay finds it.
            write = partial(self._write, f"{self.get_namespace().rstrip('/')}/{topic}", kind)
            self.create_subscription(message_class(kind), topic, write, DEEP, raw=True)
        self.every(1.0, lambda: self._attempt(self._bag.save))

    def stop(self) -> None:
        self._attempt(self._bag.close)

    def health(self) -> Mapping[str, Health]:
        return {"bag": Health(self._fault or None, hardware_id=str(self.path))}

    def _write(self, topic: str, kind: str, serialised: bytes) -> None:
        nanoseconds = self.get_clock().now().nanoseconds
        self._attempt(lambda: self._bag.write(topic, kind, nanoseconds, serialised))

    def _attempt(self, action: Callable[[], None]) -> None:
        """A full disk ends the recording, but not the nodes in the same process."""
        try:
            if not self._fault:
                action()
        except (sqlite3.Error, OSError) as error:
            self._fault = f"{self.path} ends here: {error}; free some space, and restart this node"
