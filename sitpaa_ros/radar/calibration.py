"""A radar's height and tilt, from a person who walks to and fro in front of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.stats import siegelslopes

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.tracker import SpotTracker

USUAL_STATURE = 1.7  # m
_SPOT_SHARE = 0.7  # of a walker's stature: the height of their spot
_LEAST_SIGHTINGS, _MOST_SIGHTINGS = 30, 1500
_LEAST_SPAN = 1.0  # m


class Calibration(NamedTuple):
    height: float  # m
    tilt: float  # rad, downwards
    scatter: float  # m: how far the spot's height strays, as a robust standard deviation
    sightings: int


def calibrate(
    frames: Iterable[tuple[float, Frame]], stature: float = USUAL_STATURE, tilt: float | None = None
) -> Calibration:
    """Find the mount that keeps the walker's spot level. A known tilt needs no walk.

    A spot also rises with range, as more of the body comes into view. The tilt found here takes
    that in, so it may differ by a few degrees from what a protractor shows.
    """
    ahead, up = _sightings(frames).T
    if tilt is None:
        tilt = _levelling_tilt(ahead, up)
    levels = _turned(ahead, up, tilt)[1]
    level = float(np.median(levels))
    scatter = 1.4826 * float(np.median(np.abs(levels - level)))
    height = _SPOT_SHARE * stature - level
    if not 0.05 <= height <= 6.0 or tilt < -0.8:
        raise InputError(
            f"the walk gives an impossible mount, {height:.2f} m high and {tilt:.2f} rad down: "
            "record one upright person, in the radar's own frame"
        )
    return Calibration(height, tilt, scatter, len(levels))


def _levelling_tilt(ahead: Array, up: Array) -> float:
    near, far = np.percentile(np.hypot(ahead, up), [5, 95])
    if far - near < _LEAST_SPAN:
        raise InputError(
            f"the person's distance changes by only {far - near:.1f} m: "
            "walk towards the radar and away again, or give the tilt"
        )
    # A tilted radar mixes the spot's bobbing into both axes, which flattens the first fit.
    tilt = 0.0
    for _ in range(3):
        distances, levels = _turned(ahead, up, tilt)
        tilt += math.atan(siegelslopes(levels, distances)[0])
    return tilt


def _turned(ahead: Array, up: Array, tilt: float) -> tuple[Array, Array]:
    cos, sin = math.cos(tilt), math.sin(tilt)
    return ahead * cos + up * sin, up * cos - ahead * sin


def _sightings(frames: Iterable[tuple[float, Frame]]) -> Array:
    """Return x and z in the radar's frame of the strongest spot of each frame."""
    tracker, rows = SpotTracker(RadarBridgeSettings()), []
    for t, frame in frames:
        if seen := [spot for spot in tracker.step(t, frame).spots if not spot.unseen]:
            spot = max(seen, key=lambda spot: len(spot.points))
            rows.append((spot.ellipsoid.centre[0] if spot.ellipsoid else spot.x, spot.z))
    if len(rows) < _LEAST_SIGHTINGS:
        raise InputError(
            f"a moving person shows in only {len(rows)} frames: record a walk of 20 s or more"
        )
    return np.array(rows[:: len(rows) // _MOST_SIGHTINGS + 1])
