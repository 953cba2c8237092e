"""The robot's two UWB modules on their serial ports, as one sensor."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from sitpaa_ros.devices.port import SerialPort
from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.devices.uwb.pairing import Pairing
from sitpaa_ros.devices.uwb.protocol import Report
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.ranges import Ranges

_WINDOW = 3.0  # s over which a rate is measured, and after which silence is a fault
_MOST_IDS = 16


class Module:
    """One module on one port. `deliver` gets each whole round and how many seconds old it is."""

    def __init__(
        self,
        settings: UwbSettings,
        path: str,
        deliver: Callable[[Report, float], None],
        *,
        may_store: bool = True,
    ) -> None:
        self.damaged = 0
        self._settings, self._deliver = settings, deliver
        self._new_protocol = partial(PROTOCOLS[settings.module], settings.rate, may_store=may_store)
        self._protocol = self._new_protocol()
        self._opened = math.inf
        self._arrivals: deque[float] = deque(maxlen=1000)
        self._last_heard: dict[str, float] = {}
        self.port = SerialPort(path, settings.baud_rate or self._protocol.baud_rate, self)

    def opened(self, now: float) -> None:
        self._protocol = self._new_protocol()
        self._opened = now

    def exchange(self, received: bytes, now: float) -> bytes:
        reports = self._protocol.decode(received)
        for place, report in enumerate(reports, start=1):
            if report.damaged:
                self.damaged += 1
                continue
            self._arrivals.append(now)
            heard = self._last_heard | dict.fromkeys(report.ranges, now)
            self._last_heard = dict(sorted(heard.items(), key=lambda item: -item[1])[:_MOST_IDS])
            # Rounds that piled up while this process stalled are not fresh.
            self._deliver(report, (len(reports) - place) / self._settings.rate)
        return self._protocol.command(now)

    def rate(self) -> float:
        since = time.monotonic() - _WINDOW
        return sum(arrival > since for arrival in self._arrivals.copy()) / _WINDOW

    def ids(self) -> list[str]:
        since = time.monotonic() - _WINDOW
        return sorted(name for name, t in self._last_heard.items() if t > since)

    def fault(self, *, ids_needed: bool = True) -> str | None:
        """Return one line that names the port and says what to do, or None if all is well."""
        cause = self.port.fault or self._protocol.fault
        if not cause and time.monotonic() - self._opened > _WINDOW:
            cause = self._fault_in_the_ranges(ids_needed)
        return cause and f"{self.port.path}: {cause}"

    def _fault_in_the_ranges(self, ids_needed: bool) -> str | None:
        settings, ids = self._settings, self.ids()
        if not ids:
            return f"no ranges from a {settings.module} module; {self._protocol.silence_advice}"
        heard = ", ".join(ids)
        if ids_needed and not settings.left_id:
            return f"set left_id and right_id; this module hears {heard}"
        for name, wanted in (("left_id", settings.left_id), ("right_id", settings.right_id)):
            if wanted and int(wanted, 16) not in (int(other, 16) for other in ids):
                return f"{name} {wanted} does not answer; switch it on, or use one of {heard}"
        if (rate := self.rate()) < 3.0 and time.monotonic() - self._opened > 2 * _WINDOW:
            return f"only {rate:.1f} rounds per second; set the module to {settings.rate:g}"
        return None


class UwbDriver:
    """Calls `deliver` with each round of four ranges, on a port's thread, stamped by `clock`."""

    def __init__(
        self,
        settings: UwbSettings,
        clock: Callable[[], float],
        deliver: Callable[[Ranges], None],
        *,
        may_store: bool = True,
    ) -> None:
        if not (settings.port_a and settings.port_b):
            raise InputError("set port_a and port_b to the modules' ports: see /dev/serial/by-id")
        self._clock, self._deliver = clock, deliver
        self._pairing = Pairing(settings) if settings.left_id else None
        self._lock = threading.Lock()
        self.modules = {
            name: Module(settings, path, partial(self._pair, "ab".index(name)), may_store=may_store)
            for name, path in (("a", settings.port_a), ("b", settings.port_b))
        }

    def close(self) -> None:
        for module in self.modules.values():
            module.port.close()

    def _pair(self, antenna: int, report: Report, age: float) -> None:
        with self._lock:
            if self._pairing:
                for ranges in self._pairing.add(antenna, self._clock() - age, report.ranges):
                    self._deliver(ranges)
