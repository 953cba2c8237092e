"""A sound card that is opened again whenever it stops."""

from __future__ import annotations

import math
import subprocess
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing
from multiprocessing import Pipe

from sitpaa_ros.acoustic import faults
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.sound.messages import Block, Refusal
from sitpaa_ros.errors import InputError

OPENING = "the sound card is being opened"
STOPPED = "the sound card has stopped: check the device and the sound server"
_START_TIMEOUT = 15.0  # s
_SILENCE_TIMEOUT = 2.0  # s
_MISROUTED_TIMEOUT = 4.0  # s
_OF_ANOTHER_DEVICE = faults.MUTED, faults.NO_CHIRP, faults.BAND_LIMITED, faults.NO_ROOM
_PAUSES = 0.5, 8.0  # s before opening again: the first and the longest

HeardFault = Callable[[], str | None]


class SoundCard:
    """Plays the chirp from construction until `close`. Call `read` a few times a second."""

    def __init__(self, settings: AcousticSettings, heard_fault: HeardFault = lambda: None) -> None:
        """`heard_fault` gives what the `DeviceWatch` makes of this card's sound."""
        self.fault: str | None = OPENING
        self.flags = self.dropped = 0  # totals of those in `Block`
        self._settings, self._heard_fault = settings, heard_fault
        self._pause = _PAUSES[0]
        self._deadline = 0.0  # for the next block or, while closed, for opening again
        self._open()

    def read(self) -> list[Block]:
        """Return what has been recorded since the last call, without waiting."""
        if self._connection.closed:
            if time.monotonic() > self._deadline:
                self._end_process(0.0)
                self._open()
            return []
        blocks: list[Block] = []
        try:
            while self._connection.poll():
                message = self._connection.recv()
                if isinstance(message, Refusal):
                    self._fail(message.cause)
                    return []
                blocks.append(message)
        except (EOFError, ConnectionError):
            self._fail(STOPPED)
            return []
        if blocks:
            self.fault, self._pause = None, _PAUSES[0]
            self._deadline = time.monotonic() + _SILENCE_TIMEOUT + self._settings.sound_latency
            self.flags += sum(block.flags for block in blocks)
            self.dropped += sum(block.dropped for block in blocks)
            self._reopen_if_misrouted()
        elif time.monotonic() > self._deadline:
            self._fail(STOPPED)
        return blocks

    def close(self) -> None:
        self._connection.close()
        self._end_process(2.0 + 2 * self._settings.sound_latency)

    def _reopen_if_misrouted(self) -> None:
        """A sound server moves the stream off a device that is unplugged, and never back."""
        fault, now = self._heard_fault(), time.monotonic()
        if fault not in _OF_ANOTHER_DEVICE:
            self._misrouted_since = math.inf
        elif now - self._misrouted_since > _MISROUTED_TIMEOUT:
            self._fail(fault)
        else:
            self._misrouted_since = min(self._misrouted_since, now)

    def _open(self) -> None:
        self._misrouted_since = math.inf
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "sitpaa_ros.devices.sound.stream", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # ALSA reports every device that it probes in vain
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C would end it before it has faded out
            )
            self._connection.send(self._settings)
        self._deadline = time.monotonic() + _START_TIMEOUT

    def _fail(self, cause: str) -> None:
        self.fault = cause
        self._connection.close()
        self._deadline = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, _PAUSES[1])

    def _end_process(self, patience: float) -> None:
        try:
            self._process.wait(patience)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


def listen(
    settings: AcousticSettings, heard_fault: HeardFault = lambda: None
) -> Generator[Block | str, None, None]:
    """Yield blocks for ever, and the card's fault in their place while it has one.

    Devices that cannot be opened in the first place are refused.
    """
    with closing(SoundCard(settings, heard_fault)) as card:
        has_worked = False
        while True:
            yield from card.read()
            has_worked = has_worked or not card.fault
            if card.fault and has_worked:
                yield card.fault
            elif card.fault and card.fault != OPENING:
                raise InputError(card.fault)
            time.sleep(0.05)
