"""The dialogue on the command port, which runs only while the data port is silent."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence

from sitpaa_ros.devices.radar.wire import PROMPT

NEEDS_RESET = "press the board's reset button or cycle its power, and check that this is its port"
_REPLY_TIME = 2.0  # s
_START_TIME = 5.0  # s; the first sensorStart also calibrates the front end
_RETRY_TIME = 3.0  # s
_LONGEST_FRAME_PERIOD = 0.5  # s
_LONGEST_REPLY = 4096  # bytes
_REFUSALS = b"not recognized", b"Error", b"not allowed"

# Yields what to send, and is resumed with the time whenever bytes may have arrived.
_Script = Generator[bytes, float, None]


class _RefusedError(Exception):
    """The board did not take a command."""


class Console:
    """A board that streams is left alone: People Tracking hangs if it is configured twice."""

    def __init__(self, commands: Sequence[str], is_silent: Callable[[float], bool]) -> None:
        self.fault: str | None = None
        self.configured = False  # by this console, rather than before it came
        self._commands, self._is_silent = commands, is_silent
        self._reply = b""
        self._script = self._keep_streaming()

    def opened(self, now: float) -> None:
        self._script = self._keep_streaming()
        next(self._script)

    def exchange(self, received: bytes, now: float) -> bytes:
        self._reply = (self._reply + received)[-_LONGEST_REPLY:]
        return self._script.send(now)

    def _keep_streaming(self) -> _Script:
        while True:
            if not self._is_silent((yield b"")):
                self.fault = None
                continue
            try:
                yield from self._ask("")  # a fresh board has junk in its line buffer
                # One that had only hung answers that line, and then streams again.
                if self._is_silent((yield from self._pause(_LONGEST_FRAME_PERIOD))):
                    for command in self._commands:
                        yield from self._order(command)
                    self.fault, self.configured = None, True
            except _RefusedError as error:
                self.fault = str(error)
            yield from self._pause(_RETRY_TIME)

    def _pause(self, seconds: float) -> Generator[bytes, float, float]:
        until = (yield b"") + seconds
        while (now := (yield b"")) < until:
            pass
        return now

    def _order(self, command: str) -> _Script:
        for _ in range(2):
            yield from self._ask(command)
            lines = self._reply.splitlines()
            complaints = [line for line in lines if any(word in line for word in _REFUSALS)]
            if not complaints:
                return
        complaint = complaints[0].strip().decode("ascii", "replace")
        raise _RefusedError(
            f"the board refused {command!r}: {complaint}; check firmware and profile"
        )

    def _ask(self, command: str) -> _Script:
        """Send a line, and wait for the prompt that follows its echo."""
        self._reply, name = b"", command.partition(" ")[0]
        sent = now = yield f"{command}\n".encode()
        patience = _START_TIME if name == "sensorStart" else _REPLY_TIME
        while not self._is_answered(name):
            if now - sent > patience:
                raise _RefusedError(f"no prompt after {name or 'a blank line'}; {NEEDS_RESET}")
            now = yield b""

    def _is_answered(self, name: str) -> bool:
        # A prompt without either may be left over from the banner, or from the line before.
        marks = [self._reply.find(mark) for mark in (name.encode(), b"Done", *_REFUSALS)]
        return any(0 <= mark <= self._reply.rfind(PROMPT) for mark in marks)
