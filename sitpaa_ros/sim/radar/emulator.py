"""A board's two ports on pseudo-terminals. It has no thread: its owner calls `poll`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from sitpaa_ros.devices.radar import profile
from sitpaa_ros.devices.radar.encoder import encode
from sitpaa_ros.devices.radar.wire import PROMPT
from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.sim.terminal import PseudoTerminal

_ESSENTIAL = frozenset({"channelCfg", "profileCfg", "chirpCfg", "frameCfg"})
_FRAME_PERIOD = 5  # its place in frameCfg


class RadarEmulator:
    """It has the faults that users report: junk in the first line, and a hang on a restart."""

    def __init__(
        self,
        command_port: Path,
        data_port: Path,
        sensor: RadarSensor,
        firmware: str = "people_tracking",
        *,
        streaming_period: float | None = None,
    ) -> None:
        """`firmware` is as for `encode`. With a `streaming_period` it has been started already."""
        self.commands: list[str] = []  # all that it was sent
        self._command_port, self._data_port = map(PseudoTerminal, (command_port, data_port))
        self._sensor, self._firmware = sensor, firmware
        family = "out_of_box" if firmware == "out_of_box" else "people_tracking"
        known = map(str.split, profile.commands(RadarBridgeSettings(firmware=family)))
        self._word_counts = {words[0]: len(words) for words in known}
        self._due = -1.0
        self.reset()
        if streaming_period:
            self._period, self.streaming = streaming_period, True

    def reset(self) -> None:
        """Press the reset button."""
        self.streaming = self._hung = False
        self._period = 0.0
        self._given: set[str] = set()
        self._line = b"\xff\xfe~"

    def poll(self, t: float, people: Sequence[Array], pose: Pose = ORIGIN) -> None:
        """Answer commands, and send a frame if one is due. Call it at least once a frame."""
        *lines, self._line = (self._line + self._command_port.read()).split(b"\n")
        for line in lines:
            self.commands.append(text := line.decode("latin-1").strip())
            reply = self._obey(text.split())
            if not self._hung:
                self._command_port.write(f"{text}\n{reply}\r".encode("latin-1") + PROMPT)
        if not self._due - 2 * self._period <= t <= self._due + self._period:
            self._due = t  # the first frame, or the clock has jumped
        if self.streaming and t >= self._due - 1e-9:
            self._due += self._period
            self.write(encode(self._sensor.frame(t, people, pose), self._firmware))

    def write(self, data: bytes) -> None:
        self._data_port.write(data)

    def close(self) -> None:
        self._command_port.close()
        self._data_port.close()

    def _obey(self, words: list[str]) -> str:
        if self._hung or not words:
            return ""
        name = words[0]
        if name.startswith("%"):
            return "Skipped\n"
        if name not in self._word_counts:
            return f"'{name}' is not recognized as a CLI command\n"
        if name == "sensorStart":
            return self._start()
        if name == "sensorStop":
            return self._stop()
        if len(words) != self._word_counts[name]:
            return "Error: Invalid usage of the CLI command\nError -1\n"
        if self.streaming:
            return "Ignored: This command is not allowed after sensor has started\n"
        self._given = set() if name == "flushCfg" else self._given | {name}
        if name == "frameCfg":
            self._period = float(words[_FRAME_PERIOD]) / 1000
        return "Done\n"

    def _start(self) -> str:
        if self.streaming:
            return "Ignored: Sensor is already started\nDone\n"
        if not self._given >= _ESSENTIAL:
            return "Error: Full configuration must be provided before sensor can start\nError -1\n"
        self.streaming = True
        return "Debug: Init Calibration Status = 0x1ffe\nDone\n"

    def _stop(self) -> str:
        if not self.streaming:
            return "Ignored: Sensor is already stopped\nDone\n"
        self.streaming, self._hung = False, self._firmware != "out_of_box"
        return "Done\n"
