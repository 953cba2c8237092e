"""Telling that someone has lain on the floor for long, however they came to be there."""

from __future__ import annotations

import math
from collections.abc import Sequence

from sitpaa_ros.radar.falls import OFF_THE_FLOOR
from sitpaa_ros.radar.judge import Verdict
from sitpaa_ros.radar.spot import Spot
from sitpaa_ros.radar.track import BODY_LENGTH

_FLOOR = 0.42  # m; a lying trunk shows about 0.25 m above what it lies on, and a sofa is 0.4 m high
_SIGHTINGS = 10  # over which the evidence is averaged; fewer may be a stray echo


class LongLie:
    """Only sightings count as evidence, but time runs on: who lies still fades from the radar."""

    def __init__(self, time: float, rest_zones: Sequence[float]) -> None:
        """A `time` of 0 never comes. `rest_zones` has six bounds for each box."""
        self._time = time or math.inf
        self._zones = [rest_zones[start : start + 6] for start in range(0, len(rest_zones), 6)]
        self._sightings, self._height, self._lying = 0, 0.0, 0.0
        self._began: tuple[float, Spot] | None = None

    @property
    def has_begun(self) -> bool:
        return self._began is not None and self._sightings >= _SIGHTINGS and self._time < math.inf

    def is_long(self, t: float) -> bool:
        return self.has_begun and self._began is not None and t - self._began[0] >= self._time

    def see(self, t: float, spot: Spot, verdict: Verdict) -> None:
        self._sightings += 1
        weight = 1 / min(self._sightings, _SIGHTINGS)
        self._height += weight * (spot.z - self._height)
        # Low points are not enough: the feet of someone who sits still give them too.
        self._lying += weight * (verdict.lying - self._lying)
        lies = self._height < _FLOOR and self._lying > 0.5 and spot.z < OFF_THE_FLOOR
        if not lies or self.is_at_rest(spot):
            self._began = None
        elif self._began is None or math.dist(self._began[1][1:3], spot[1:3]) > BODY_LENGTH:
            self._began = t, spot  # what roams the floor is a pet or a vacuum cleaner

    def is_at_rest(self, spot: Spot) -> bool:
        """Tell whether the person is where people lie down on purpose."""
        return any(
            left <= spot.x <= right and near <= spot.y <= far and low <= self._height <= high
            for left, right, near, far, low, high in self._zones
        )
