"""What every UWB module's protocol provides, and line splitting for those that print text."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple


class Report(NamedTuple):
    """One round of one module."""

    ranges: dict[str, float]  # id in upper-case hex -> m
    damaged: bool = False  # the round took its time, but nothing in it can be trusted
    time: float | None = None  # s on the module's own clock, where it sends one


DAMAGED = Report({}, damaged=True)


class ModuleProtocol(ABC):
    """One connection to one module, without any I/O."""

    baud_rate: ClassVar[int] = 115200
    silence_advice: ClassVar[str]

    def __init__(self, rate: float, *, may_store: bool = True) -> None:
        """Without `may_store`, it changes nothing that the module keeps through a power cut."""
        self.rate = rate
        self.fault: str | None = None  # what the module itself has shown to be wrong

    @staticmethod
    @abstractmethod
    def recognises(head: bytes) -> bool:
        """Tell whether a log that starts with these bytes is this protocol's."""

    @abstractmethod
    def decode(self, received: bytes) -> list[Report]:
        """Take the next bytes, in pieces of any size, and return the rounds that they complete."""

    def command(self, now: float) -> bytes:
        """Return what to send now. Most modules stream unasked."""
        return b""


class LineSplitter:
    _LONGEST = 4096  # bytes; no report comes near it, and noise must not fill the memory

    def __init__(self) -> None:
        self.unfinished = b""

    def split(self, received: bytes) -> list[bytes]:
        *lines, rest = (self.unfinished + received).replace(b"\r", b"\n").split(b"\n")
        self.unfinished = rest[-self._LONGEST :]
        return [line[-self._LONGEST :] for line in lines if line]
