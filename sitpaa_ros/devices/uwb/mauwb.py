"""Makerfabs MaUWB with AT firmware: its `AT+RANGE` lines."""

from __future__ import annotations

import re

from sitpaa_ros.devices.uwb.protocol import DAMAGED, LineSplitter, ModuleProtocol, Report

_START = b"AT+RANGE="
_SLOTS = 8
_FIELD = rb"([a-z]+):(\([-\d.,]*\)|[0-9A-Fa-f]+)"
_LINE = re.compile(rb"%s(?:,%s)*" % (_FIELD, _FIELD))


def parse_line(line: bytes) -> Report | None:
    """Return the line's round, or None for any other output."""
    _, start, body = line.strip().rpartition(_START)
    if not start:
        return DAMAGED if b"range:" in line or b"ancid:" in line else None
    pairs = re.findall(_FIELD, body)
    fields = dict(pairs)
    if not _LINE.fullmatch(body) or len(fields) < len(pairs):
        return DAMAGED
    try:
        mask = int(fields[b"mask"], 16)
        centimetres = _integers(fields[b"range"])
        # Older firmware sends signal strengths instead of ids, and the slot is the id.
        older = b"ancid" not in fields and b"rssi" in fields
        ids = list(range(_SLOTS)) if older else _integers(fields[b"ancid"])
    except (KeyError, ValueError):
        return DAMAGED
    slots = [slot for slot in range(_SLOTS) if mask >> slot & 1 and ids[slot] >= 0]
    return Report({f"{ids[i]:X}": centimetres[i] / 100 for i in slots if centimetres[i] > 0})


def _integers(field: bytes) -> list[int]:
    values = [int(value) for value in field.strip(b"()").split(b",")]
    if len(values) != _SLOTS or max(map(abs, values)) > 1_000_000:
        raise ValueError(field)
    return values


class MaUwb(ModuleProtocol):
    silence_advice = "switch on the leg modules, as anchors, and send this tag AT+SETRPT=1"

    def __init__(self, rate: float, *, may_store: bool = True) -> None:
        super().__init__(rate, may_store=may_store)
        self._lines = LineSplitter()

    @staticmethod
    def recognises(head: bytes) -> bool:
        return _START in head

    def decode(self, received: bytes) -> list[Report]:
        return [report for line in self._lines.split(received) if (report := parse_line(line))]
