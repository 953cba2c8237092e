"""One line that is redrawn on a terminal; elsewhere, a new line for each change."""

import shutil
import sys

_CLEAR = "\r\x1b[K"


class StatusLine:
    def __init__(self) -> None:
        self._redraws = sys.stdout.isatty()
        self._state = ""

    def show(self, state: str, line: str) -> None:
        """`line` may also hold what changes all the time, such as a clock; `state` does not."""
        if self._redraws:
            print(_CLEAR + line[: shutil.get_terminal_size().columns - 1], end="", flush=True)
        elif state != self._state:
            print(line, flush=True)
        self._state = state

    def announce(self, line: str) -> None:
        print(_CLEAR * self._redraws + line, flush=True)
