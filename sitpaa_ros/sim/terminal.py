"""The device's end of a serial cable, as a pseudo-terminal."""

import contextlib
import os
import tty
from pathlib import Path


class PseudoTerminal:
    """A port that a driver opens at `path`. Closing it is unplugging the device."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._device_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._device_end, False)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink() and os.readlink(path).startswith("/dev/pts/"):
            path.unlink()  # left by an emulator that was killed
        path.symlink_to(os.ttyname(self._host_end))

    def read(self) -> bytes:
        """Return what the driver has sent, without waiting."""
        try:
            return os.read(self._device_end, 65536)
        except BlockingIOError:
            return b""

    def write(self, data: bytes) -> None:
        """Send bytes. As on a real UART, those that nobody reads are lost."""
        with contextlib.suppress(BlockingIOError):
            while data:
                data = data[os.write(self._device_end, data) :]

    def close(self) -> None:
        if self._device_end < 0:
            return
        self.path.unlink(missing_ok=True)
        os.close(self._device_end)
        os.close(self._host_end)
        self._device_end = -1
