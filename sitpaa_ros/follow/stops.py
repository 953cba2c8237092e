"""Emergency stops. Each topic is released by itself, and only once nobody still sends its stop."""

from __future__ import annotations

from dataclasses import dataclass

_QUIET = 1.5  # s without a stop before a release counts, so that one sent at 1 Hz wins
_SLOWEST = 5.0  # s between two messages of a stop that is still being sent
_COPY = 0.05  # s within which a message is the same one, heard through another subscription


@dataclass
class _Stop:
    sent: float
    period: float = 0.0
    released: bool = False

    def stands(self, now: float) -> bool:
        return not self.released or 0 <= now - self.sent < max(_QUIET, 2 * self.period)


class EmergencyStops:
    def __init__(self) -> None:
        self._stops: dict[str, _Stop] = {}

    def hear(self, now: float, topic: str, pressed: bool) -> None:
        if pressed:
            stop = self._stops.setdefault(topic, _Stop(now))
            if (interval := now - stop.sent) > _COPY:
                stop.period = interval if interval < _SLOWEST else 0.0
            stop.sent, stop.released = now, False
        elif topic in self._stops:
            self._stops[topic].released = True

    def pressed(self, now: float) -> list[str]:
        """Return the topics whose stops stand."""
        return [topic for topic, stop in self._stops.items() if stop.stands(now)]
