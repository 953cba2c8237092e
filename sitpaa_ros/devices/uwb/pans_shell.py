"""Getting a PANS module, in whatever state it was left, to stream ranges at the right rate.

`lec` toggles the stream and an empty line repeats the last command, so nothing is sent blindly:
`si`, which changes nothing, first shows whether the shell is open and what the module is.
"""

from __future__ import annotations

import math
import re
from enum import Enum, auto

PROMPT = b"dwm> "
TLV_ERROR = b"\x40\x01\x01"

_ROLE = re.compile(rb"mode: (\w+) \((\w+)")
_PERIODS = re.compile(rb"upd_rate_norm=(\d+) upd_rate_stat=(\d+)\s")
_CRASH = b"app_error_print"
_LISTENING_TIME = 0.4  # s
_REPLY_TIME = 1.2  # s; over the 1 s in which two returns open the shell
_SILENCE = 2.0  # s without a report before asking what is wrong
_LONGEST_RADIO_GAP = 8.0  # s; a stream that ran is not toggled during a gap of the usual length
_ATTEMPTS = 3


class _Step(Enum):
    LISTENING = auto()
    ASKING = auto()  # sent `si`
    WAKING = auto()  # sent two returns
    SETTING_RATE = auto()  # sent `aurs`
    WATCHING = auto()


class Shell:
    def __init__(self, rate: float, *, may_store: bool) -> None:
        self.fault: str | None = None
        self._period = max(1, round(10 / rate))  # in the firmware's units of 100 ms
        self._step = _Step.LISTENING
        self._deadline: float | None = None
        self._reply = b""
        self._reported = False
        self._last_report = -math.inf
        self._stream_is_off = False  # known only just after the shell has opened
        self._may_store = may_store
        self._rate_fault: str | None = None
        self._failed_wakes = 0

    def hear(self, received: bytes) -> None:
        self._reply = (self._reply + received)[-4096:]
        role = _ROLE.search(self._reply)
        if role and role.groups() != (b"tn", b"act"):
            self.fault = (
                f"this module is not an active tag (mode: {role[1].decode()}); "
                "only tags report ranges, so make it one with `nmt`"
            )
        elif TLV_ERROR in received and not self.fault:
            self.fault = "this module is in binary mode; two returns open its shell"

    def hear_report(self) -> None:
        self._reported, self.fault = True, self._rate_fault

    def command(self, now: float) -> bytes:
        if _CRASH in self._reply:
            raise ConnectionError("the module's firmware crashed")
        if self._reported:
            self._reported, self._last_report, self._stream_is_off = False, now, False
        if self._deadline is None:
            self._deadline = now + _LISTENING_TIME
        return self._next_command(now, now - self._last_report, overdue=now >= self._deadline)

    def _next_command(self, now: float, silence: float, overdue: bool) -> bytes:
        match self._step:
            case _Step.LISTENING if overdue:
                return self._ask(now)
            case _Step.ASKING:
                return self._await_answer(now, silence, overdue)
            case _Step.WAKING if PROMPT in self._reply:
                self._stream_is_off = True  # unless a report shows that it had only hung
                return self._enter(_Step.LISTENING, now + _LISTENING_TIME)
            case _Step.WAKING if overdue:
                self._failed_wakes += 1
                if self._failed_wakes >= _ATTEMPTS:
                    self.fault = "no PANS shell answers; check that this is the DWM1001's port"
                return self._ask(now)
            case _Step.SETTING_RATE if overdue:
                return self._ask(now)
            case _Step.WATCHING if overdue and silence > _SILENCE:
                return self._ask(now)
        return b""

    def _await_answer(self, now: float, silence: float, overdue: bool) -> bytes:
        if _ROLE.search(self._reply):
            answered = PROMPT in self._reply.partition(b"mode: ")[2]
            return self._act_on_answer(now, silence) if answered or overdue else b""
        if overdue and silence < _SILENCE:
            return self._enter(_Step.WATCHING, now + _SILENCE)
        if overdue and PROMPT in self._reply:
            return self._ask(now)  # the shell had half a command in it
        if overdue or TLV_ERROR in self._reply:
            return self._enter(_Step.WAKING, now + _REPLY_TIME, b"\r\r")
        return b""

    def _act_on_answer(self, now: float, silence: float) -> bytes:
        self._failed_wakes = 0
        periods = _PERIODS.search(self._reply)
        if b"mode: tn (act" not in self._reply:
            return self._enter(_Step.WATCHING, now + _SILENCE)
        self.fault = self._rate_fault = None
        # A tag at rest falls back to its stationary period, which is 10 s out of the box.
        if periods and set(map(int, periods.groups())) != {self._period}:
            command = f"aurs {self._period} {self._period}"
            if self._may_store:
                self._may_store = False  # once only, as it writes to flash
                return self._enter(_Step.SETTING_RATE, now + 0.5, f"{command}\r".encode())
            self._rate_fault = (
                f"this tag keeps another update rate; run sitpaa doctor --fix, or send `{command}`"
            )
        self.fault = self._rate_fault
        if self._stream_is_off or silence > _LONGEST_RADIO_GAP:
            self._stream_is_off = False
            return self._enter(_Step.WATCHING, now + _SILENCE, b"lec\r")
        return self._enter(_Step.WATCHING, now + _SILENCE)

    def _ask(self, now: float) -> bytes:
        return self._enter(_Step.ASKING, now + _REPLY_TIME, b"si\r")

    def _enter(self, step: _Step, deadline: float, command: bytes = b"") -> bytes:
        self._step, self._deadline, self._reply = step, deadline, b""
        return command
