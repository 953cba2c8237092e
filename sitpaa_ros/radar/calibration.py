"""A radar's height and tilt, from a person who walks to and fro in front of it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.stats import siegelslopes

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.spot import Spot
from sitpaa_ros.radar.tracker import SpotTracker

USUAL_STATURE = 1.7  # m
LEAST_SIGHTINGS = 30
_SPOT_SHARE = 0.7  # of a walker's stature: the height of their spot
_SHARE_DOUBT = 0.3  # m; on real radars, a walker's spot is anywhere from the hips to the head
_MOST_SIGHTINGS, _PARTS = 1500, 5
_LEAST_SPAN = 1.0  # m


class Calibration(NamedTuple):
    height: float  # m
    tilt: float  # rad, downwards
    height_doubt: float  # m, as about two standard errors
    tilt_doubt: float  # rad; 0 for a tilt that was given
    sightings: int


def calibrate(
    frames: Iterable[Stamped], stature: float = USUAL_STATURE, tilt: float | None = None
) -> Calibration:
    return mount_from(sightings(spot for _, spot in strongest_spots(frames)), stature, tilt)


def strongest_spots(
    frames: Iterable[Stamped], settings: RadarBridgeSettings | None = None
) -> Iterator[tuple[float, Spot]]:
    """Yield one for each frame in which somebody stirs; without settings, in the radar's frame."""
    tracker = SpotTracker(settings or RadarBridgeSettings())
    for t, frame in frames:
        if seen := [spot for spot in tracker.step(t, frame).spots if not spot.unseen]:
            yield t, max(seen, key=lambda spot: len(spot.points))


def sightings(spots: Iterable[Spot]) -> Array:
    """Return how far ahead and up each is."""
    rows = [(spot.ellipsoid.centre[0] if spot.ellipsoid else spot.x, spot.z) for spot in spots]
    return np.reshape(rows, (-1, 2))


def mount_from(upright: Array, stature: float, tilt: float | None) -> Calibration:
    """Find the mount that keeps the `sightings` of an upright person level.

    A known tilt needs no walk. A spot also rises with range, as more of the body comes into view.
    The tilt found here takes that in, so it may differ by a few degrees from a protractor's.
    """
    if len(upright) < LEAST_SIGHTINGS:
        raise InputError(
            f"a moving person shows in only {len(upright)} frames: record a walk of 20 s or more"
        )
    upright = upright[:: len(upright) // _MOST_SIGHTINGS + 1]
    if tilt is None and not is_a_walk(upright):
        raise InputError(
            f"the person's distance changes by under {_LEAST_SPAN:g} m: "
            "walk towards the radar and away again, or give the tilt"
        )
    height, found = _fit(upright, stature, tilt)
    if not 0.05 <= height <= 6.0 or found < -0.8:
        raise InputError(
            f"the walk gives an impossible mount, {height:.2f} m high and {found:.2f} rad down: "
            "record one upright person, in the radar's own frame"
        )
    # A jackknife over stretches of time, as neighbouring frames share their errors.
    parts = np.array_split(np.arange(len(upright)), _PARTS)
    fits = [_fit(np.delete(upright, part, axis=0), stature, tilt) for part in parts]
    height_doubt, tilt_doubt = (2 * math.sqrt(_PARTS - 1) * np.std(fits, axis=0)).tolist()
    height_doubt = math.hypot(height_doubt, _SHARE_DOUBT)
    return Calibration(height, found, height_doubt, tilt_doubt, len(upright))


def is_a_walk(upright: Array) -> bool:
    """Tell whether the sightings are spread widely enough to show a tilt."""
    near, far = np.percentile(np.hypot(*upright.T), [5, 95])
    return bool(far - near >= _LEAST_SPAN)


def level_of(seen: Array, tilt: float) -> float:
    """Return how far the sightings are above the radar."""
    return float(np.median(_turned(seen, tilt)[1]))


def _fit(upright: Array, stature: float, tilt: float | None) -> tuple[float, float]:
    if tilt is None:
        tilt = 0.0
        # A tilted radar mixes the spot's bobbing into both axes, which flattens the first fit.
        for _ in range(3):
            distances, levels = _turned(upright, tilt)
            tilt += math.atan(siegelslopes(levels, distances)[0])
    return _SPOT_SHARE * stature - level_of(upright, tilt), tilt


def _turned(seen: Array, tilt: float) -> tuple[Array, Array]:
    (ahead, up), cos, sin = seen.T, math.cos(tilt), math.sin(tilt)
    return ahead * cos + up * sin, up * cos - ahead * sin
