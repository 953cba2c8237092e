"""Telling a fall from the course of one spot.

A fall is a quick descent that ends low and stays there. A deep squat ends almost as low, but on the
spot, whereas a toppling body carries its trunk sideways: the further it has travelled, the higher
it may end. The thresholds were set on real tracks; docs/radar-figures.md says how.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from sitpaa_ros.radar.spot import Spot

_DOWN = 0.75  # m
_DESCENT_TIME = 3.0  # s; anything slower is lying down
_LEAST_DROP = 0.45  # m
_SETTLING_TIME = 0.7  # s on the floor before the alarm
_UNSEEN_SETTLING_TIME = 4.0  # s, if the spot re-formed low and nobody saw it go down
_JUMP = 0.6  # m between two sightings
_WALKING = 0.7  # m/s; a low spot that moves on like this is a pair of legs
_RISEN = 0.72  # of the height before the fall
_RISEN_TIME = 1.0  # s


@dataclass(frozen=True)
class FallThresholds:
    """A descent is a fall if it ends below `height + slope * travel`."""

    height: float = 0.12  # m
    slope: float = 0.8


class _Sighting(NamedTuple):
    t: float
    x: float
    y: float
    z: float


@dataclass
class _Landing:
    t: float
    settling_time: float
    path: list[_Sighting]  # from the start of the descent until the body has come to rest


class Recovery:
    """Decides when a fallen person is up again. Fading from the radar is not getting up."""

    def __init__(self, height_before: float) -> None:
        self._risen_height = min(max(_RISEN * height_before, _DOWN + 0.05), 1.25)
        self._risen_since: float | None = None

    def is_complete(self, t: float, spot: Spot, alone: bool) -> bool:
        # The points of someone who bends over the fallen person would look like rising.
        if spot.z < self._risen_height or not alone:
            self._risen_since = None
        elif not spot.unseen:
            self._risen_since = t if self._risen_since is None else self._risen_since
            return t - self._risen_since >= _RISEN_TIME
        return False


class FallDetector:
    def __init__(self, thresholds: FallThresholds | None = None) -> None:
        self._thresholds = thresholds or FallThresholds()
        self._history: deque[_Sighting] = deque(maxlen=200)
        self._landing: _Landing | None = None
        self._jumped = -math.inf
        self.height_before = 0.0  # m, before the latest descent

    @property
    def is_down(self) -> bool:
        """Whether the spot has come down quickly, and is still low."""
        return self._landing is not None

    def drop(self) -> float:
        """Return the share of its height that the spot has lost in the last second."""
        now = self._history[-1]
        top = max(seen.z for seen in self._history if now.t - seen.t <= 1.0)
        return 1 - now.z / top if top > _DOWN else 0.0

    def step(self, t: float, spot: Spot, lying: float | None = None) -> bool:
        """Return whether this is a fall. `lying` is that posture's probability, if known."""
        self._remember(t, spot)
        if spot.z > _DOWN + 0.15:
            self._landing = None
        elif self._landing is None and spot.z < _DOWN:
            self._landing = self._landed(t, spot)
        landing = self._landing
        if landing is None:
            return False
        if t < landing.t + 2 * _SETTLING_TIME:
            landing.path.append(self._history[-1])
        if t < landing.t + landing.settling_time:
            return False

        settled = [seen for seen in self._history if t - seen.t <= _SETTLING_TIME]
        if math.hypot(spot.x - settled[0].x, spot.y - settled[0].y) > _WALKING * _SETTLING_TIME:
            return False
        level = sum(seen.z for seen in settled) / len(settled)
        limit = self._thresholds.height + self._thresholds.slope * _extent(landing.path)
        return self._decide(level, limit, lying, landing, t)

    def _decide(self, level, limit, lying, landing, t):
        return level < min(limit, _DOWN)

    def _remember(self, t: float, spot: Spot) -> None:
        history = self._history
        if history and history[-1].z - spot.z > _JUMP and spot.ellipsoid is None:
            self._jumped = t
        history.append(_Sighting(t, spot.x, spot.y, spot.z))
        while t - history[0].t > _DESCENT_TIME:
            history.popleft()

    def _landed(self, t: float, spot: Spot) -> _Landing | None:
        top = max(seen.z for seen in self._history)
        if top - spot.z < _LEAST_DROP or top < _DOWN:
            return None
        self.height_before = top
        high = top - 0.2 * (top - spot.z)
        start = next(seen.t for seen in reversed(self._history) if seen.z >= high)
        settling_time = _UNSEEN_SETTLING_TIME if self._jumped >= start else _SETTLING_TIME
        return _Landing(t, settling_time, [seen for seen in self._history if seen.t >= start])


def _extent(path: list[_Sighting]) -> float:
    _, xs, ys, _ = zip(*path, strict=True)
    return math.hypot(max(xs) - min(xs), max(ys) - min(ys))
