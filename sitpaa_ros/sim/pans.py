"""A DWM1001 tag with PANS firmware, behind a pseudo-terminal. Its owner calls `poll`."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from sitpaa_ros.devices.uwb.pans_shell import PROMPT, TLV_ERROR
from sitpaa_ros.sim.terminal import PseudoTerminal

_SUPERFRAME = 0.1  # s
_BANNER = b"\r\n DWM1001 TWR Real Time Location System\r\n\r\n Help      :  ? or help\r\n\r\n"


class PansTag:
    """It starts as it leaves the box: in binary mode, and slowing to 0.1 Hz while at rest."""

    def __init__(self, path: Path, slot: float = 0.0, mode: str = "tn (act,twr,np,le)") -> None:
        """`slot` is how many seconds into each superframe it ranges."""
        self.mode = mode
        self.periods = 1, 100  # in superframes: while moving, and at rest
        self.in_shell = self.streaming = False
        self.commands: list[str] = []  # all that it has carried out
        self.on_report: Callable[[], None] = lambda: None  # called just before each
        self._port, self._slot = PseudoTerminal(path), slot
        self._typed, self._last_return, self._superframe = b"", -math.inf, -1_000_000
        self._rng = np.random.default_rng(0)

    def poll(self, t: float, ranges: Mapping[str, float], *, moving: bool = False) -> None:
        """Answer what was typed, and report the ranges, by id, if a round is due."""
        typed = self._port.read()
        if typed and not self.in_shell:
            self._take_binary(t, typed)
        elif typed:
            self._take_text(typed)
        superframe = math.floor((t - self._slot) / _SUPERFRAME)
        if superframe >= self._superframe + self.periods[0 if moving else 1]:
            self._superframe = superframe
            if self.streaming and self.mode.startswith("tn (act"):
                self._report(ranges)

    def start_streaming(self) -> None:
        """Be as an earlier run of the driver has left it."""
        self.in_shell, self.streaming, self.periods = True, True, (1, 1)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def close(self) -> None:
        self._port.close()

    def _take_binary(self, t: float, typed: bytes) -> None:
        if typed.endswith(b"\r\r") or (typed == b"\r" and t - self._last_return < 1.0):
            self.in_shell = True
            self.write(_BANNER + PROMPT)
        else:
            self._last_return = t if typed == b"\r" else -math.inf
            self.write(TLV_ERROR)

    def _take_text(self, typed: bytes) -> None:
        self.write(typed.replace(b"\r", b"\r\n"))
        *lines, self._typed = (self._typed + typed).split(b"\r")
        for line in lines:
            # An empty line repeats the last command.
            command = line.decode("latin-1").strip() or "".join(self.commands[-1:])
            self.commands.append(command)
            self.write(self._obey(command).replace("\n", "\r\n").encode() + PROMPT)

    def _obey(self, command: str) -> str:
        match command.split():
            case ["lec"]:
                self.streaming = not self.streaming
            case ["aurs", moving, resting] if moving.isdigit() and resting.isdigit():
                self.periods = int(moving), int(resting)
                return "aurs: ok\n"
            case ["nmt"]:
                self.mode, self.in_shell, self.streaming = "tn (act,twr,np,le)", False, False
            case ["si"]:
                rates = "upd_rate_norm={} upd_rate_stat={}".format(*self.periods)
                lines = (
                    "uwb0: panid=x1234",
                    f"mode: {self.mode}",
                    f"cfg: stat_det=1 {rates} label=DW",
                )
                return "".join(f"[000001.000 INF] {line}\n" for line in lines)
            case [_, *_]:
                return "unknown command\n"
        return ""

    def _report(self, ranges: Mapping[str, float]) -> None:
        heard = [(name, metres) for name, metres in ranges.items() if not math.isnan(metres)]
        if self._rng.random() < 0.3:
            heard.reverse()  # anchors change places in the line
        anchors = [f",AN{i},{name},0.00,0.00,0.00,{m:.2f}" for i, (name, m) in enumerate(heard)]
        if anchors:
            self.on_report()
            self.write(f"DIST,{len(heard)}{''.join(anchors)}\r\n".encode())
