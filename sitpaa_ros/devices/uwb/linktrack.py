"""Nooploop LinkTrack: the node frames of its NLink protocol."""

from __future__ import annotations

from typing import NamedTuple

from sitpaa_ros.devices.uwb.protocol import DAMAGED, ModuleProtocol, Report

_SYNC = 0x55


class _Layout(NamedTuple):
    """Byte offsets and sizes in one type of frame."""

    system_time: int
    first_node: int  # the count of nodes is the byte before it
    node_size: int
    id_size: int


_LAYOUTS = {4: _Layout(6, 119, 13, 1), 5: _Layout(10, 21, 7, 1), 8: _Layout(13, 24, 10, 4)}


class LinkTrack(ModuleProtocol):
    baud_rate = 921600
    silence_advice = "switch on the leg modules, and set this one to Node_Frame2, 3 or 5"

    def __init__(self, rate: float, *, may_store: bool = True) -> None:
        super().__init__(rate, may_store=may_store)
        self._unread = b""

    @staticmethod
    def recognises(head: bytes) -> bool:
        return any(report.ranges for report in LinkTrack(0.0).decode(head))

    def decode(self, received: bytes) -> list[Report]:
        data, reports, start = self._unread + received, [], 0
        while (start := data.find(_SYNC, start)) >= 0 and start + 4 <= len(data):
            layout, length = _LAYOUTS.get(data[start + 1]), _unsigned(data, start + 2, 2)
            if layout and start + layout.first_node > len(data):
                break
            # The count must agree with the length, so that noise cannot make the reader wait.
            if not layout or length != _length(layout, data[start + layout.first_node - 1]):
                start += 1
                continue
            frame = data[start : start + length]
            if len(frame) < length:
                break
            # One in 256 cut frames passes the checksum with the start of the next as its end.
            whole = sum(frame[:-1]) % 256 == frame[-1] and frame[:4] not in frame[4:]
            reports.append(_report(layout, frame) if whole else DAMAGED)
            start += length - 3 if whole else 1
        self._unread = data[start:] if start >= 0 else b""
        return reports


def _length(layout: _Layout, nodes: int) -> int:
    return layout.first_node + nodes * layout.node_size + 1


def _report(layout: _Layout, frame: bytes) -> Report:
    ranges = {}
    for node in range(layout.first_node, len(frame) - 1, layout.node_size):
        range_at = node + 1 + layout.id_size
        millimetres = int.from_bytes(frame[range_at : range_at + 3], "little", signed=True)
        if millimetres > 0:
            ranges[f"{_unsigned(frame, node + 1, layout.id_size):X}"] = millimetres / 1000
    return Report(ranges, time=_unsigned(frame, layout.system_time, 4) / 1000)


def _unsigned(data: bytes, start: int, size: int) -> int:
    return int.from_bytes(data[start : start + size], "little")
