"""Emergency stops. Each topic is released by itself, and only once nobody still sends its stop."""

from __future__ import annotations

import math
from dataclasses import dataclass

_QUIET = 1.5  # s without a stop before a release counts, so that one sent at 1 Hz wins
_SLOWEST = 5.0  # s between two messages of a stop that is still being sent
_COPY = 0.05  # s within which a message is the same one, heard through another subscription


@dataclass
class _Stop:
    sent: float
    period: float = 0.0
    released: bool = False


class EmergencyStops:
    def __init__(self) -> None:
        self._stops: dict[str, _Stop] = {}

    def hear(self, now: float, topic: str, pressed: bool) -> None:
        if pressed:
            stop = self._stops.setdefault(topic, _Stop(now))
            if _COPY < now - stop.sent < _SLOWEST:
                stop.period = now - stop.sent
            stop.sent, stop.released = now, False
        elif topic in self._stops:
            self._stops[topic].released = True

    def restore(self, topic: str) -> None:
        """Take a stop that stood before a restart."""
        self._stops[topic] = _Stop(-math.inf)

    def pressed(self, now: float) -> list[str]:
        """Return the topics whose stops stand."""
        self._stops = {
            topic: stop
            for topic, stop in self._stops.items()
            if not stop.released or 0 <= now - stop.sent < max(_QUIET, 2 * stop.period)
        }
        return list(self._stops)
