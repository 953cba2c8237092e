"""The fall alarm and the emergency stops on the network and on disk, so that a restart has them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.qos import LATCHED

_REPEAT = 0.5  # s; twist_mux's locks do not hear what was latched before they subscribed


class _Flag:
    """A file that is there or not. It is empty, so a full disk still takes it."""

    def __init__(self, node: SitpaaNode[Any], name: str, *, on_disk: bool) -> None:
        home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        whole = f"sitpaa{node.get_fully_qualified_name()}/{name}".replace("/", ".")
        self._node, self._path = node, home / whole if on_disk else None
        self.raised = self._path is not None and self._path.exists()

    def set(self, raised: bool) -> None:
        changed, self.raised = raised != self.raised, raised
        if not (changed and self._path):
            return
        try:
            if raised:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch()
            else:
                self._path.unlink(missing_ok=True)
        except OSError as error:
            self._node.get_logger().error(f"a restart will not find a latch as it is: {error}")


class Latches:
    def __init__(self, node: SitpaaNode[Any], follower: Follower) -> None:
        self._follower, settings = follower, follower.settings
        self._fall = _Flag(node, "fall", on_disk=settings.keep_fall_alarm)
        self._stops = {
            topic: _Flag(node, f"stop/{topic}", on_disk=settings.keep_emergency_stop)
            for topic in settings.stop_topics
        }
        follower.alarm.raised = self._fall.raised
        for topic, flag in self._stops.items():
            if flag.raised:
                follower.stops.hear(node.now(), topic, True)
        self._stopped: bool | None = None
        self._falls = node.create_publisher(Bool, "fall_alarm", LATCHED)
        self._any_stop = node.create_publisher(Bool, "follower/emergency_stop", LATCHED)
        node.create_service(Trigger, "follower/acknowledge_fall", self._on_acknowledge)
        node.every(_REPEAT, self._announce_fall)
        self._announce_fall()

    def update(self, now: float) -> None:
        if self._follower.alarm.raised != self._fall.raised:
            self._announce_fall()
        pressed = self._follower.stops.pressed(now)
        for topic, flag in self._stops.items():
            flag.set(topic in pressed)
        if bool(pressed) != self._stopped:
            self._stopped = bool(pressed)
            self._any_stop.publish(Bool(data=self._stopped))

    def _announce_fall(self) -> None:
        self._falls.publish(Bool(data=self._follower.alarm.raised))
        self._fall.set(self._follower.alarm.raised)

    def _on_acknowledge(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        alarm = self._follower.alarm
        response.success = True
        response.message = "enable the follower to go on" if alarm.raised else "no alarm"
        alarm.acknowledge()
        self._announce_fall()
        return response
