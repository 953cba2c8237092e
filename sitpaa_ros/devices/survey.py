"""Finding out what is on each serial port."""

from __future__ import annotations

import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from serial.tools import list_ports

from sitpaa_ros.devices.port import SerialPort
from sitpaa_ros.devices.radar.wire import MAGIC, PROMPT
from sitpaa_ros.devices.uwb.driver import Module
from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.devices.uwb.settings import UwbSettings

RADAR_DATA, RADAR_COMMANDS, SILENT, UNKNOWN = "radar data", "radar commands", "silent", "unknown"
# Opening any other port could reset or command a motor controller: SEGGER's J-Link on a
# DWM1001-DEV, and the CP2105 and XDS110 on TI's boards.
_OUR_BRIDGES = {(0x1366, 0x0105), (0x1366, 0x1015), (0x10C4, 0xEA70), (0x0451, 0xBEF3)}
_BY_ID = Path("/dev/serial/by-id")
_LISTENING_TIME = 0.9  # s
_MEASURING_TIME = 7.0  # s; a PANS shell takes a few to open


class Finding(NamedTuple):
    path: str
    kind: str  # a key of PROTOCOLS, or one of the four above
    fault: str | None = None
    rate: float = 0.0  # rounds or frames per second
    ranges: dict[str, float] = {}  # noqa: RUF012 - the last round, and never changed


def usb_ports() -> tuple[list[str], list[str]]:
    """Return the ports that may be our devices', and the others."""
    ports = sorted(port for port in list_ports.comports() if port.vid is not None)
    ours = [port.device for port in ports if (port.vid, port.pid) in _OUR_BRIDGES]
    return ours, [port.device for port in ports if port.device not in ours]


def stable_name(path: str) -> str:
    """Return the name that survives replugging, if there is one."""
    links = (link for link in sorted(_BY_ID.glob("*")) if link.resolve() == Path(path).resolve())
    return str(next(links, path))


def examine(path: str, settings: UwbSettings, *, may_store: bool) -> Finding:
    """Listen first. Speak only to a port that is silent, and then only harmlessly."""
    noise = False
    for baud_rate, question in (115_200, b""), (921_600, b""), (115_200, b"si\r"):
        if question and noise:
            break
        heard, fault = _listen(path, baud_rate, question)
        if fault:
            return Finding(path, UNKNOWN, f"{path}: {fault}")
        if MAGIC in heard:
            return Finding(path, RADAR_DATA, rate=heard.count(MAGIC) / _LISTENING_TIME)
        for name, protocol in PROTOCOLS.items():
            if protocol.recognises(heard):
                return _measure(path, settings.updated({"module": name}), may_store)
        noise |= bool(heard) and not question
    if not noise and _listen(path, 115_200, b"\n")[0].endswith(PROMPT):
        return Finding(path, RADAR_COMMANDS)
    return Finding(path, RADAR_COMMANDS if PROMPT in heard else UNKNOWN if noise else SILENT)


class _Listener:
    def __init__(self, question: bytes) -> None:
        self.heard, self._question = b"", question

    def opened(self, now: float) -> None:
        pass

    def exchange(self, received: bytes, now: float) -> bytes:
        self.heard += received
        question, self._question = self._question, b""
        return question


def _listen(path: str, baud_rate: int, question: bytes) -> tuple[bytes, str | None]:
    listener = _Listener(question)
    with closing(SerialPort(path, baud_rate, listener)) as port:
        time.sleep(_LISTENING_TIME)
        return listener.heard, port.fault


def _measure(path: str, settings: UwbSettings, may_store: bool) -> Finding:
    last: dict[str, float] = {}
    module = Module(
        settings, path, lambda report, _: last.update(report.ranges), may_store=may_store
    )
    with closing(module.port):
        time.sleep(_MEASURING_TIME)
        fault = module.fault(ids_needed=bool(settings.left_id))
        return Finding(path, settings.module, fault, module.rate(), dict(last))
