"""Telling that someone has lain on the floor for long, however they came to be there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sitpaa_ros.radar.falls import SEATED
from sitpaa_ros.radar.judge import Verdict
from sitpaa_ros.radar.spot import Spot
from sitpaa_ros.radar.track import BODY_LENGTH

_FLOOR = 0.42  # m; a lying trunk shows about 0.25 m above what it lies on, and a sofa is 0.4 m high
_SIGHTINGS = 5  # on the floor; fewer may be a stray echo
_MEMORY, _MOST_WEIGHT = 1.0, 0.3  # s over which sightings are averaged; the share of a lone one


@dataclass
class _Stay:
    began: float
    first: Spot
    heights: float = 0.0  # their sum: a sleeper's spot dips now and then, but not on average
    sightings: int = 0


class LongLie:
    """Only sightings count as evidence, but time runs on: who lies still fades from the radar."""

    def __init__(self, time: float, rest_zones: Sequence[float]) -> None:
        """A `time` of 0 never comes. `rest_zones` has six bounds for each box."""
        self._time = time or math.inf
        self._zones = [rest_zones[start : start + 6] for start in range(0, len(rest_zones), 6)]
        self._seen, self._height, self._lying = -math.inf, math.nan, 0.0
        self._stay: _Stay | None = None

    def time_left(self, t: float) -> float:
        """Return the seconds until the alarm, which are infinite unless someone lies there."""
        stay = self._stay
        if stay is None or stay.sightings < _SIGHTINGS or stay.heights > _FLOOR * stay.sightings:
            return math.inf
        # Low points are not enough: the feet of someone who sits still give them too.
        return stay.began + self._time - t if self._lying > 0.5 else math.inf

    def see(self, t: float, spot: Spot, verdict: Verdict) -> None:
        weight, self._seen = min((t - self._seen) / _MEMORY, _MOST_WEIGHT), t
        before = spot.z if math.isnan(self._height) else self._height
        self._height = before + weight * (spot.z - before)
        self._lying += weight * (verdict.lying - self._lying)
        # What roams the floor is a pet or a vacuum cleaner.
        roamed = self._stay and math.dist(self._stay.first[1:3], spot[1:3]) > BODY_LENGTH
        if roamed or self._height > SEATED or self.is_at_rest(spot):
            self._stay = None
        elif self._stay or self._height < _FLOOR:
            self._stay = self._stay or _Stay(t, spot)
            self._stay.heights += spot.z
            self._stay.sightings += 1

    def end(self) -> None:
        self._stay = None

    def is_at_rest(self, spot: Spot) -> bool:
        """Tell whether the person is where people lie down on purpose."""
        return any(
            left <= spot.x <= right and near <= spot.y <= far and low <= self._height <= high
            for left, right, near, far, low, high in self._zones
        )
