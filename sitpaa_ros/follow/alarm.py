"""The fall alarm, which stays raised until someone acknowledges it."""

from __future__ import annotations

from collections.abc import Sequence

from sitpaa_ros.tracking.sighting import Sighting


class FallAlarm:
    def __init__(self) -> None:
        self.raised = False
        self._down: set[int] = set()

    def see(self, spots: Sequence[Sighting]) -> None:
        """Anyone's fall counts, and each counts once."""
        down = {spot.id for spot in spots if spot.fall}
        if down - self._down:
            self.raised = True
        self._down = down

    def acknowledge(self) -> None:
        self.raised = False
