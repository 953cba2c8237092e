"""What one UWB module printed: its bytes, or a hex dump of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.devices.uwb.protocol import ModuleProtocol, Report
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import read_head

_BLOCK = 65536
_HEX_DUMP = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:[0-9A-Fa-f]{2}\s*)+[0-9A-Fa-f]?")
_DWM3001 = b"SESSION_INFO_NTF"


def recognises(head: bytes) -> bool:
    return _DWM3001 in head or _protocol(head) is not None


class UwbLog:
    """Iterating gives each round's time and ranges. A damaged round is counted and skipped."""

    def __init__(self, path: Path, rate: float) -> None:
        head = read_head(path)
        protocol = _protocol(head)
        if protocol is None:
            raise InputError(
                f"{path}: a DWM3001's log; its firmware cannot give four ranges at once, "
                f"so use one of {', '.join(PROTOCOLS)}"
            )
        self.path, self.protocol = path, protocol(rate)
        self.whole = self.damaged = 0
        self._is_hex = _HEX_DUMP.fullmatch(head) is not None

    def __iter__(self) -> Iterator[tuple[float, dict[str, float]]]:
        for number, report in enumerate(self._reports()):
            self.damaged += report.damaged
            self.whole += bool(report.ranges)
            if report.ranges:
                t = number / self.protocol.rate if report.time is None else report.time
                yield t, report.ranges

    def _reports(self) -> Iterator[Report]:
        for block in self._hex_lines() if self._is_hex else self._blocks():
            yield from self.protocol.decode(block)
        yield from self.protocol.decode(b"\n")  # an editor may have dropped the last line end

    def _blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from iter(partial(file.read, _BLOCK), b"")

    def _hex_lines(self) -> Iterator[bytes]:
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            for line in file:
                try:
                    yield bytes.fromhex(line)
                except ValueError:
                    self.damaged += 1


def _protocol(head: bytes) -> type[ModuleProtocol] | None:
    if _HEX_DUMP.fullmatch(head):
        head = bytes.fromhex(b"".join(re.findall(rb"[0-9A-Fa-f]{2}", head)).decode())
    return next((kind for kind in PROTOCOLS.values() if kind.recognises(head)), None)
