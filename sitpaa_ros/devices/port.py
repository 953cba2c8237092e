"""A serial port that stays open through unplugging, for any device's protocol."""

from __future__ import annotations

import errno
import termios
import threading
import time
from typing import Protocol

import serial

_READ_TIMEOUT = 0.1  # s; also how often a silent device's protocol gets to act
_REOPEN_PERIOD = 0.5  # s
_STALL = 1.0  # s without a read, after which the age of what has piled up is not known
_ADVICE = {
    errno.ENOENT: "no such port; plug the device in, or see /dev/serial/by-id",
    errno.EACCES: "permission denied; add this user to the group dialout",
    errno.EAGAIN: "another program is using it; close that program",
    errno.EBUSY: "another program is using it; close that program",
}


class Conversation(Protocol):
    """A device's protocol without any I/O. Times are monotonic seconds."""

    def opened(self, now: float) -> None:
        """Start afresh: the port has just been opened."""

    def exchange(self, received: bytes, now: float) -> bytes:
        """Take what arrived, which may be nothing, and return what to send.

        Raise `ConnectionError` to have the port closed and opened again.
        """


class SerialPort:
    """Runs a conversation on its own thread, from construction until `close`."""

    def __init__(self, path: str, baud_rate: int, conversation: Conversation) -> None:
        self.path = path
        self.fault: str | None = "not opened yet"
        self._baud_rate = baud_rate
        self._conversation = conversation
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name=path, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                try:
                    self._converse()
                except (OSError, termios.error) as error:  # pyserial lets the second through
                    self.fault = _ADVICE.get(error.args[0], f"{error}; check the port and cable")
                    self._closing.wait(_REOPEN_PERIOD)
        finally:
            self.fault = "its reader has stopped; restart the node"

    def _converse(self) -> None:
        with self._open() as port:
            self._conversation.opened(now := time.monotonic())
            self.fault = None
            while not self._closing.is_set():
                received = port.read(1)
                received += port.read(port.in_waiting)
                before, now = now, time.monotonic()
                if now - before > _STALL:
                    port.reset_input_buffer()
                elif reply := self._conversation.exchange(received, now):
                    port.write(reply)

    def _open(self) -> serial.Serial:
        try:
            return serial.Serial(
                self.path, self._baud_rate, timeout=_READ_TIMEOUT, write_timeout=1.0, exclusive=True
            )
        except ValueError as error:  # a baud rate that the adapter refuses
            raise ConnectionError(str(error)) from error
