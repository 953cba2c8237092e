"""One round of ranges from the two antennas to the two legs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

LINKS = ("left_a", "left_b", "right_a", "right_b")
MAX_RANGE = 300.0  # m; beyond any module's reach


class Ranges(NamedTuple):
    t: float
    metres: tuple[float, ...]  # in the order of LINKS; NaN where a range is missing
    baseline: float = 0.6  # antenna a is half of this to the left, b to the right

    @classmethod
    def of(
        cls,
        t: float,
        measured: Iterable[float],
        baseline: float = 0.6,
        offsets: Iterable[float] = (0.0, 0.0, 0.0, 0.0),
    ) -> Ranges:
        """Calibrate the measured ranges. One that no module could have measured is missing."""
        pairs = zip(measured, offsets, strict=True)
        metres = [value - offset if 0 < value < MAX_RANGE else math.nan for value, offset in pairs]
        return cls(t, tuple(metres), baseline)

    def leg_distances(self) -> tuple[float, float]:
        """Return each leg's distance from the antennas' midpoint, by Stewart's theorem."""
        left_a, left_b, right_a, right_b = self.metres
        return self._from_midpoint(left_a, left_b), self._from_midpoint(right_a, right_b)

    def _from_midpoint(self, a: float, b: float) -> float:
        squared = (a * a + b * b) / 2 - self.baseline**2 / 4
        return math.sqrt(squared) if squared >= 0 else math.nan
