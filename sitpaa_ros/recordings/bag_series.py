"""Recording through a full disk: the bag ends there, and another begins once there is room."""

from __future__ import annotations

import itertools
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sitpaa_ros.recordings.bag_writer import BagWriter

_ROOM = 50_000_000  # bytes; with less, the next bag would end at once
_DISK_ERRORS = sqlite3.Error, OSError


class BagSeries:
    """Each bag is new: `wanted`, or else that name with the first number that is free."""

    def __init__(self, wanted: Path, announce: Callable[[str], object]) -> None:
        self.fault: str | None = None
        self._wanted, self._announce = wanted, announce
        self._latched: dict[tuple[str, str], bytes] = {}
        self._begin()

    def write(
        self, topic: str, kind: str, nanoseconds: int, serialised: bytes, *, latched: bool = False
    ) -> None:
        """The last `latched` message of a topic also opens each later bag."""
        if latched:
            self._latched[topic, kind] = serialised
        self._attempt(lambda: self._bag.write(topic, kind, nanoseconds, serialised))

    def save(self, nanoseconds: int) -> None:
        if not self.fault:
            self._attempt(self._bag.save)
            return
        with suppress(*_DISK_ERRORS):
            if shutil.disk_usage(self.path.parent).free > _ROOM:
                self._begin()
                for (topic, kind), serialised in self._latched.items():
                    self.write(topic, kind, nanoseconds, serialised)

    def close(self) -> None:
        self._attempt(self._bag.close)

    def _begin(self) -> None:
        names = (Path(f"{self._wanted}_{n}") for n in itertools.count(2))
        path = next(one for one in itertools.chain([self._wanted], names) if not one.exists())
        try:
            self._bag = BagWriter(path)
        except sqlite3.Error as error:
            shutil.rmtree(path)  # the writer has just made it
            raise OSError(f"{path}: cannot begin a bag: {error}") from error
        self.path, self.fault = path, None
        self._announce(f"recording to {path}")

    def _attempt(self, action: Callable[[], None]) -> None:
        if self.fault:
            return
        try:
            action()
        except _DISK_ERRORS as error:
            self.fault = f"{self.path} ends here: {error}; free some space, and another bag begins"
            self._bag.abandon()
