"""`player`: a bag's inputs, and its time on /clock, for the live nodes."""

from __future__ import annotations

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.convert import message_class, stamp
from sitpaa_ros.nodes.enabler import Enabler
from sitpaa_ros.recordings.bag import open_bag
from sitpaa_ros.recordings.bag_settings import PlayerSettings
from sitpaa_ros.recordings.bag_topics import INPUTS

_TICK = 0.01  # s
_PAUSE = 1.0  # s before each pass, in which every node hears of the new time
_LONGEST_WAIT = 6.0  # s of a gap in the bag that is really waited for


class PlayerNode(SitpaaNode[PlayerSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("player", PlayerSettings(), **options)
        if not self.settings.bag:
            raise InputError("player: set bag to a bag's folder or file")
        if self.get_namespace() == "/" or not self.get_parameter("use_sim_time").value:
            raise InputError("player: it enables a follower, so start it with replay.launch.py")
        self._open = ExitStack()
        path = Path(self.settings.bag).expanduser()
        self._bag = self._open.enter_context(open_bag(path, self.get_logger().warning))
        topics = self._bag.topics & INPUTS.keys()
        # Points go to radar_bridge only where the bag lacks the spots that it made of them.
        names = {} if "radar/spots" in topics else {"radar/points": "radar/driver_points"}
        names["follower/emergency_stop"] = "player/emergency_stop"  # the follower has its own
        self._topics = {
            topic: self.create_publisher(message_class(INPUTS[topic]), names.get(topic, topic), 50)
            for topic in topics
        }
        self._time = self.create_publisher(Clock, "/clock", 1)
        self._acknowledge = self.create_client(Trigger, "follower/acknowledge_fall")
        self._enabler = Enabler(self)
        self._listened_to = False
        self._rewind()
        self._timer = self.every(_TICK, self._play)

    def stop(self) -> None:
        self._open.close()

    def _rewind(self) -> None:
        self._messages = self._bag.serialised(self._topics)
        self._next = next(self._messages)
        self._first, self._started = self._next[1] * 1e-9, time.monotonic() + _PAUSE

    def _play(self) -> None:
        if not self._listened_to:
            self._listened_to = self._acknowledge.service_is_ready()
            self._started = time.monotonic() + _PAUSE
        elapsed = time.monotonic() - self._started
        now = self._first + max(elapsed, 0.0)
        self._time.publish(Clock(clock=stamp(now)))
        self._started -= max(self._next[1] * 1e-9 - now - _LONGEST_WAIT, 0.0)
        while elapsed > 0 and self._next[1] * 1e-9 <= now:
            topic, _, serialised = self._next
            self._topics[topic].publish(bytes(serialised))
            if (following := next(self._messages, None)) is None:
                self._end_pass()
                return
            self._next = following

    def _end_pass(self) -> None:
        self.get_logger().info("the bag has ended")
        if not self.settings.loop:
            self._timer.cancel()
            return
        self._rewind()
        self._acknowledge.call_async(Trigger.Request())
        self._enabler.again()
