"""A board on its two serial ports."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from sitpaa_ros.devices.port import SerialPort
from sitpaa_ros.devices.radar import profile
from sitpaa_ros.devices.radar.console import Console
from sitpaa_ros.devices.radar.decoder import FrameDecoder
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings

_COMMAND_BAUD_RATE, _DATA_BAUD_RATE = 115_200, 921_600
_SILENCE = 1.0  # s; two of the slowest frames


class Board:
    """Keeps the board streaming from construction until `close`, and leaves it streaming."""

    def __init__(
        self, settings: RadarBridgeSettings, on_frames: Callable[[list[Frame]], None]
    ) -> None:
        """`on_frames` is called on the data port's thread, with frames that arrived together."""
        commands = profile.commands(settings) if settings.command_port else []
        self.decoder = FrameDecoder()
        self.console = Console(commands, self._is_silent)
        self._on_frames = on_frames
        self._last_bytes = self._last_frame = self._last_read = -math.inf
        self._ports = [SerialPort(settings.data_port, _DATA_BAUD_RATE, self)]
        if commands:
            self._ports.append(SerialPort(settings.command_port, _COMMAND_BAUD_RATE, self.console))

    def close(self) -> None:
        for port in self._ports:
            port.close()

    def fault(self) -> str | None:
        """Say why no frames come, if none do."""
        now = time.monotonic()
        if now - self._last_frame < _SILENCE:
            return None
        for port in self._ports:
            if port.fault:
                return f"{port.path}: {port.fault}"
        if now - self._last_bytes < _SILENCE:
            return self.decoder.refusal or "bytes but no whole frames; is this the data port?"
        if len(self._ports) == 1:
            return "no frames; set command_port to have the board started"
        return self.console.fault or "no frames; the board is being started"

    def opened(self, now: float) -> None:
        self.decoder.restart()
        self._last_bytes = now  # listen before speaking

    def exchange(self, received: bytes, now: float) -> bytes:
        self._last_read = now
        if received:
            self._last_bytes = now
        if frames := self.decoder.feed(received, paused=not received):
            self._last_frame = now
            self._on_frames(frames)
        return b""

    def _is_silent(self, now: float) -> bool:
        """A data port that is not being read may well be streaming."""
        return now - self._last_read < _SILENCE < self._last_read - self._last_bytes
