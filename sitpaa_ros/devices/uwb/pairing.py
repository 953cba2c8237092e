"""Joining the rounds of two modules, which are out of step, into rounds of four ranges."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.legs.ranges import Ranges

# PANS slots lie up to 0.42 periods apart, and lines arrive up to 0.15 periods early or late.
_MAX_SKEW = 0.65  # periods
_LARGEST_SMOOTH_CHANGE = 0.25  # m in one round; more is a jump, which interpolating would hide


class _Half(NamedTuple):
    t: float
    antenna: int  # 0 is a, 1 is b
    legs: tuple[float, float]


class Pairing:
    def __init__(self, settings: UwbSettings) -> None:
        self._settings = settings
        self._ids = int(settings.left_id, 16), int(settings.right_id, 16)
        self._period = 1 / settings.rate
        self._waiting: _Half | None = None
        self._previous: dict[int, _Half] = {}

    def add(self, antenna: int, t: float, ranges: Mapping[str, float]) -> list[Ranges]:
        """Take one module's round, and return the rounds that are complete now."""
        by_id = {int(name, 16): metres for name, metres in ranges.items()}
        left, right = (by_id.get(leg, math.nan) for leg in self._ids)
        half, first = _Half(t, antenna, (left, right)), self._waiting
        if first and first.antenna != antenna and abs(t - first.t) <= _MAX_SKEW * self._period:
            rounds, self._waiting = [self._round(first, self._aligned(half, first.t))], None
        else:
            rounds, self._waiting = self.flush(), half
        self._previous[antenna] = half
        return rounds

    def flush(self) -> list[Ranges]:
        """Give up waiting for the other module."""
        first, self._waiting = self._waiting, None
        return [self._round(first, (math.nan, math.nan))] if first else []

    def _aligned(self, half: _Half, t: float) -> tuple[float, ...]:
        """Interpolate back to the other module's time. At 1 m/s, 40 ms would be 4 degrees."""
        before = self._previous.get(half.antenna)
        if before is None or half.t - before.t > 2.5 * self._period:
            return half.legs
        share = (half.t - t) / max(half.t - before.t, self._period)
        return tuple(
            now - share * (now - then) if abs(now - then) < _LARGEST_SMOOTH_CHANGE else now
            for now, then in zip(half.legs, before.legs, strict=True)
        )

    def _round(self, first: _Half, other: tuple[float, ...]) -> Ranges:
        a, b = (first.legs, other) if first.antenna == 0 else (other, first.legs)
        settings = self._settings
        return Ranges.of(first.t, (a[0], b[0], a[1], b[1]), settings.baseline, settings.offsets)
