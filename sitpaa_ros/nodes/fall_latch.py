"""The fall alarm on the network and on disk, so that late listeners and a restart still have it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from sitpaa_ros.follow.alarm import FallAlarm
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.qos import LATCHED


class FallLatch:
    def __init__(self, node: SitpaaNode[Any], alarm: FallAlarm, *, on_disk: bool) -> None:
        self._node, self._alarm = node, alarm
        home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        name = node.get_fully_qualified_name().strip("/").replace("/", ".")
        # The file is empty, and its folder is there already, so a full disk still takes it.
        self._flag = home / f"sitpaa.{name}.fall" if on_disk else None
        alarm.raised = self._flag is not None and self._flag.exists()
        self._published: bool | None = None
        self._publisher = node.create_publisher(Bool, "fall_alarm", LATCHED)
        node.create_service(Trigger, "follower/acknowledge_fall", self._on_acknowledge)
        self.update()

    def update(self) -> None:
        raised = self._alarm.raised
        if raised == self._published:
            return
        self._published = raised
        self._publisher.publish(Bool(data=raised))
        try:
            if self._flag and raised:
                self._flag.parent.mkdir(parents=True, exist_ok=True)
                self._flag.touch()
            elif self._flag:
                self._flag.unlink(missing_ok=True)
        except OSError as error:
            self._node.get_logger().error(
                f"a restart will not find the fall alarm as it is: {error}"
            )

    def _on_acknowledge(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = True
        response.message = "enable the follower to go on" if self._alarm.raised else "no alarm"
        self._alarm.acknowledge()
        self.update()
        return response
