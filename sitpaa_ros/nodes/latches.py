"""The fall alarm and the emergency stops on the network and on disk, so that a restart has them."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.nodes.acknowledgements import share_acknowledgements
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.qos import LATCHED

_REPEAT = 0.5  # s; twist_mux's locks do not hear what was latched before they subscribed
_NOT_KEPT = (
    "a restart would lose a fall alarm or an emergency stop: cannot write to {} ({}); "
    "set ROS_HOME to a writable folder"
)


class _Flag:
    """A file that is there or not. It is empty, so a full disk still takes it."""

    def __init__(self, node: SitpaaNode[Any], name: str, *, on_disk: bool) -> None:
        home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        whole = f"sitpaa{node.get_fully_qualified_name()}/{name}".replace("/", ".")
        self._path = home / whole if on_disk else None
        self.raised = self._stored = self._path is not None and os.path.exists(self._path)

    def set(self, raised: bool) -> None:
        if raised != self.raised:
            self.raised = raised
            self.store()

    def store(self) -> OSError | None:
        """Bring the file up to date. Return why that fails, or would at the next change."""
        if self._path is None:
            return None
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self.raised == self._stored:
                tempfile.TemporaryFile(dir=self._path.parent).close()
            elif self.raised:
                self._path.touch()
            else:
                self._path.unlink(missing_ok=True)
        except OSError as error:
            return OSError(error.errno, error.strerror, str(self._path.parent))
        self._stored = self.raised
        return None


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
        share_acknowledgements(node, "follower/acknowledge_fall", self._settle)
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

    def health(self) -> Health:
        """Try the disk again, so that it is known to be unfit before anyone falls."""
        errors = [flag.store() for flag in (self._fall, *self._stops.values())]
        error = next(filter(None, errors), None)
        return Health(_NOT_KEPT.format(error.filename, error.strerror) if error else None)

    def _announce_fall(self) -> None:
        self._falls.publish(Bool(data=self._follower.alarm.raised))
        self._fall.set(self._follower.alarm.raised)

    def _settle(self) -> str:
        was_raised = self._follower.alarm.raised
        self._follower.alarm.acknowledge()
        self._announce_fall()
        return "enable the follower to go on" if was_raised else "no alarm"
