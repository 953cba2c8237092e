"""Whether the robot may move, and why not: mode and reason both come from the top event."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.tracking.people import Finding


class Event(NamedTuple):
    reason: Reason
    detail: str = ""  # such as which module

    @classmethod
    def of(cls, finding: Finding) -> Event:
        return cls(Reason[finding.fault.name], finding.detail)

    @property
    def explanation(self) -> str:
        return f"{self.reason.text}: {self.detail}" if self.detail else self.reason.text


def top(events: Iterable[Event]) -> Event | None:
    return min(events, key=lambda event: event.reason.rank, default=None)


class Supervisor:
    """It starts disabled. An event that disables it does so until the next enable."""

    def __init__(self) -> None:
        self._disabled: Event | None = Event(Reason.DISABLED)

    @property
    def is_enabled(self) -> bool:
        return self._disabled is None

    def enable(self) -> None:
        self._disabled = None

    def disable(self, event: Event) -> None:
        # An acknowledged fall no longer asks for help.
        self._disabled = Event(Reason.DISABLED) if event.reason is Reason.FALL else event

    def veto(self, events: Iterable[Event]) -> Event | None:
        """Return the event that keeps the robot still, if any does."""
        first = top(events)
        if first and first.reason.mode is Mode.DISABLED:
            self.disable(first)
            return first
        return self._disabled or first
