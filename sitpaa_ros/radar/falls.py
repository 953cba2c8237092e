"""Telling a fall from the course of one spot.

A fall is a quick descent that ends low and stays there. A deep squat ends almost as low, but on the
spot, whereas a toppling body carries its trunk sideways: the further it has travelled, the higher
it may end. The thresholds were set on real recordings; docs/figures.md says how.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sitpaa_ros.radar.descent import Descent
from sitpaa_ros.radar.spot import Scene, Spot

_DOWN = 0.75  # m
OFF_THE_FLOOR = 0.9  # m
SEATED = 0.55  # m: the lowest that the spot of someone on a seat comes
_DESCENT_TIME = 3.0  # s before a landing that belong to it
_LEAST_DROP = 0.45  # m; who lies down on a bed loses less than this in the time of a fall
_LYING = 0.4  # m: the height of a lying person's spot
_SETTLING_TIME = 0.7  # s on the floor before the alarm
_CLOUD_SETTLING_TIME = 1.0  # s; a cloud lands sooner than the firmware's track, which lags
_UNSEEN_SETTLING_TIME = 4.0  # s, if the spot re-formed low and nobody saw it go down
_LAST_CHANCE = 6.0  # s after a descent; who lies down later has first sat down
_TRAVEL_TIME = 1.4  # s after landing in which movement still belongs to the fall
_JUMP = 0.6  # m between two sightings
_WALKING = 0.7  # m/s; a low spot that moves on like this is a pair of legs
_SHINS = 0.25  # m; unless it is lower than this
_GHOST_SHARE = 0.3  # of the strongest spot's echo: a falling body returns more
_FADED_SHARE = 0.07  # of the echo before the descent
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
    echo: float
    strongest_echo: float  # of any spot in that frame


@dataclass
class _Landing:
    t: float
    settling_time: float
    path: list[_Sighting]  # from the start of the descent until the body has come to rest
    is_ghost: bool
    echo_before: float  # in a mean frame before the descent


class Recovery:
    """Decides when a fallen person is up again. Fading from the radar is not getting up."""

    def __init__(self, risen_height: float) -> None:
        self._risen_height = risen_height
        self._risen_since: float | None = None

    @classmethod
    def to_upright(cls, height_before: float) -> Recovery:
        return cls(min(max(_RISEN * height_before, _DOWN + 0.05), 1.25))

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
        self._jumped = self._dropped = -math.inf
        self.descent = Descent()
        self.level = 0.0  # m, at which the latest descent has ended
        self.height_before = 0.0  # m, before the latest descent

    @property
    def is_down(self) -> bool:
        """Whether the spot has come down quickly, and is still low."""
        return self._landing is not None and self._dropped >= self._landing.path[0].t

    @property
    def has_only_faded(self) -> bool:
        """Who stops walking fades from the top down. A body that falls stirs after it lands."""
        if (landing := self._landing) is None:
            return False
        echo = fmean(seen.echo for seen in self._history if seen.t >= landing.t)
        return echo < _FADED_SHARE * landing.echo_before

    def forget(self) -> None:
        """Wait for a new descent."""
        self._landing, self._dropped = None, -math.inf

    def drop(self) -> float:
        """Return the share of its height that the spot has lost in the last second."""
        now = self._history[-1]
        top = max(seen.z for seen in self._history if now.t - seen.t <= 1.0)
        return 1 - now.z / top if top > _DOWN else 0.0

    def step(self, scene: Scene, spot: Spot, *, vanished: bool = False) -> bool:
        """Return whether the spot lies where a fall has left it.

        `vanished` says that the points ended before a lying person's spot had come down.
        """
        t = scene.t
        self.descent.add(t, spot.z)
        if self.descent.metres >= _LEAST_DROP:
            self._dropped = t
        if vanished and t - spot.unseen - self._dropped < _SETTLING_TIME:
            spot = spot._replace(z=min(spot.z, _LYING))
        self._remember(scene, spot)
        if spot.z > OFF_THE_FLOOR:
            self._landing = None
        elif self._landing is None and spot.z < _DOWN:
            self._landing = self._landed(t, spot)
        landing = self._landing
        if landing is None or landing.is_ghost:
            return False
        if t < landing.t + _TRAVEL_TIME:
            landing.path.append(self._history[-1])
        if t < landing.t + landing.settling_time or not self.is_down:
            return False
        if t - self._dropped > _LAST_CHANCE:
            return False

        settled = [seen for seen in self._history if t - seen.t <= _SETTLING_TIME]
        level = self.level = sum(seen.z for seen in settled) / len(settled)
        moved = math.hypot(spot.x - settled[0].x, spot.y - settled[0].y)
        if moved > _WALKING * _SETTLING_TIME and level > _SHINS:
            return False
        limit = self._thresholds.height + self._thresholds.slope * _extent(landing.path)
        return level < min(limit, _DOWN)

    def _remember(self, scene: Scene, spot: Spot) -> None:
        history = self._history
        if history and history[-1].z - spot.z > _JUMP and spot.ellipsoid is None:
            self._jumped = scene.t
        strongest = max([_echo(scene, other) for other in scene.spots])
        history.append(_Sighting(scene.t, spot.x, spot.y, spot.z, _echo(scene, spot), strongest))
        while scene.t - history[0].t > _DESCENT_TIME:
            history.popleft()

    def _landed(self, t: float, spot: Spot) -> _Landing | None:
        top = max(seen.z for seen in self._history)
        if top - spot.z < _LEAST_DROP or top < _DOWN:
            return None
        self.height_before = top
        high = top - 0.2 * (top - spot.z)
        start = next(seen.t for seen in reversed(self._history) if seen.z >= high)
        path = [seen for seen in self._history if seen.t >= start]
        settling_time = _CLOUD_SETTLING_TIME if spot.ellipsoid else _SETTLING_TIME
        if self._jumped >= start:
            settling_time = _UNSEEN_SETTLING_TIME
        lately = [seen for seen in self._history if t - seen.t <= 1.0]
        # Beside a helper, a real fall can be faint too, but that person was not faint before.
        is_ghost = _is_faint(lately) and _is_faint(self._history)
        before = fmean(seen.echo for seen in self._history if seen.t <= start)
        return _Landing(t, settling_time, path, is_ghost, before)


def _is_faint(sightings: Sequence[_Sighting]) -> bool:
    strongest = sum(seen.strongest_echo for seen in sightings)
    return sum(seen.echo for seen in sightings) < _GHOST_SHARE * strongest


def may_be_a_reflection(scene: Scene, spot: Spot) -> bool:
    """Tell whether a nearer spot has a much stronger echo in this frame."""
    nearer = (other for other in scene.spots if _range(scene, other) < _range(scene, spot))
    return any(_echo(scene, spot) < _GHOST_SHARE * _echo(scene, other) for other in nearer)


def _echo(scene: Scene, spot: Spot) -> float:
    """Count a spot's points, allowing for the fewer that come from further away."""
    return len(spot.points) * _range(scene, spot)


def _range(scene: Scene, spot: Spot) -> float:
    return math.hypot(spot.x - scene.viewpoint.x, spot.y - scene.viewpoint.y)


def _extent(path: list[_Sighting]) -> float:
    xs, ys = [seen.x for seen in path], [seen.y for seen in path]
    return math.hypot(max(xs) - min(xs), max(ys) - min(ys))
