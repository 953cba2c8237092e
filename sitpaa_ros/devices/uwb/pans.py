"""Qorvo DWM1001 with PANS firmware: its `lec` and `les` reports."""

from __future__ import annotations

import re

from sitpaa_ros.devices.uwb.pans_shell import PROMPT, TLV_ERROR, Shell
from sitpaa_ros.devices.uwb.protocol import DAMAGED, LineSplitter, ModuleProtocol, Report

# The lines have no checksum, so every field must have exactly its form.
_NUMBER = rb"-?\d{1,6}\.\d\d"
_XYZ = rb",".join([rb"(?:%s|-?nan)" % _NUMBER] * 3)
_LEC_ANCHOR = re.compile(rb",AN(\d),([0-9A-F]{4}),%s,(%s)" % (_XYZ, _NUMBER))
_LEC = re.compile(rb"DIST,(\d)(?:%s)*(?:,POS,%s,\d{1,3})?" % (_LEC_ANCHOR.pattern, _XYZ))
_LES_ANCHOR = re.compile(rb"([0-9A-F]{4})\[%s\]=(%s)" % (_XYZ, _NUMBER))
_ECHO = rb"(?:dwm> |[a-z0-9 ]){0,12}?"
_LES = re.compile(
    rb"%s(?:%s(?: +|$))+(?:le_us=\d+ *)?(?:est\[%s,\d{1,3}\])?" % (_ECHO, _LES_ANCHOR.pattern, _XYZ)
)
_PIECE_OF_A_REPORT = re.compile(rb"DIST,|AN\d,|\]=")
_LISTENER = re.compile(rb"POS,\d+,[0-9A-F]{4},")
_USER_APPLICATION = re.compile(rb"DIST,\d;\[")


def parse_line(line: bytes) -> Report | None:
    """Return the line's round, or None for any other output of the shell."""
    if not _PIECE_OF_A_REPORT.search(line):
        return None
    line = line.strip()
    # A prompt, an echo or the stump of a cut line may stand before a whole report.
    if lec := _LEC.fullmatch(line, max(line.rfind(b"DIST,"), 0)):
        places = _LEC_ANCHOR.findall(lec[0])
        if [int(place) for place, _, _ in places] != list(range(int(lec[1]))):
            return DAMAGED
        anchors = [(name, metres) for _, name, metres in places]
    elif _LES.fullmatch(line):
        anchors = _LES_ANCHOR.findall(line)
    else:
        return DAMAGED
    if len(dict(anchors)) < len(anchors):
        return DAMAGED
    # An anchor that did not answer may be printed with a range of 0.00.
    return Report({name.decode(): float(metres) for name, metres in anchors if float(metres) > 0})


class Pans(ModuleProtocol):
    silence_advice = "switch on the leg modules, as anchors with this tag's PAN id"

    def __init__(self, rate: float, *, may_store: bool = True) -> None:
        super().__init__(rate, may_store=may_store)
        self._lines = LineSplitter()
        self._shell = Shell(rate, may_store=may_store)

    @staticmethod
    def recognises(head: bytes) -> bool:
        patterns = (re.compile(rb"DIST,\d[,;]"), _LES_ANCHOR, _LISTENER)
        return (
            PROMPT in head
            or head.startswith(TLV_ERROR)
            or any(pattern.search(head) for pattern in patterns)
        )

    def decode(self, received: bytes) -> list[Report]:
        self._shell.hear(received)
        reports = []
        for line in self._lines.split(received):
            if report := parse_line(line):
                reports.append(report)
            if _LISTENER.search(line):
                self._shell.fault = "this module is a listener; make it an active tag with `nmt`"
            elif _USER_APPLICATION.search(line):
                self._shell.fault = self._shell.fault or (
                    "this module prints a user application's reports; flash the stock PANS firmware"
                )
        if any(not report.damaged for report in reports):
            self._shell.hear_report()
        self.fault = self._shell.fault
        return reports

    def command(self, now: float) -> bytes:
        command = self._shell.command(now)
        self.fault = self._shell.fault
        return command
