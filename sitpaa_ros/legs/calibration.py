"""Each link's offset, from ranges to both leg modules at one marked spot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.person import Point
from sitpaa_ros.legs.ranges import LINKS, Ranges

_FEWEST_RANGES = 20
_LARGEST_SPREAD = 0.2  # m between the quartiles
_LARGEST_OFFSET = 1.0  # m
_LEAST_CONTRAST = 0.3  # m between the two antennas' distances


class Calibration(NamedTuple):
    offsets: tuple[float, ...]  # by link, with a and b as they really are
    swapped: bool  # port_a is the right antenna


def contrast(spot: Point, baseline: float) -> float:
    """Return how much nearer the spot is to antenna a than to b, if that can tell them apart."""
    a, b = _distances(spot, baseline)
    if not abs(b - a) >= min(_LEAST_CONTRAST, baseline / 2):
        raise InputError("that spot cannot tell the antennas apart; choose one more to the side")
    return b - a


def calibrate(rounds: Sequence[Ranges], spot: Point, baseline: float) -> Calibration:
    """`rounds` are without offsets. The spot is at the antennas' height, from their midpoint."""
    medians = []
    for link, column in zip(LINKS, np.reshape([r.metres for r in rounds], (-1, 4)).T, strict=True):
        ranges = column[np.isfinite(column)]
        if len(ranges) < _FEWEST_RANGES:
            raise InputError(f"only {len(ranges)} ranges on {link}; run sitpaa doctor")
        low, median, high = np.percentile(ranges, [25, 50, 75])
        if high - low > _LARGEST_SPREAD:
            raise InputError(f"{link} varies by {high - low:.2f} m; keep still and out of the way")
        medians.append(median)
    by_leg = np.reshape(medians, (2, 2))
    agreement = (by_leg[:, 1] - by_leg[:, 0]) / contrast(spot, baseline)
    if np.ptp(np.sign(agreement)) or abs(agreement.mean()) < 0.4:
        raise InputError("the ranges do not show which antenna is nearer; check the spot")
    swapped = bool(agreement.mean() < 0)
    offsets = ((by_leg[:, ::-1] if swapped else by_leg) - _distances(spot, baseline)).ravel()
    if np.abs(offsets).max() > _LARGEST_OFFSET:
        raise InputError(f"the ranges are {np.abs(offsets).max():.1f} m off; check the spot")
    return Calibration(tuple(np.round(offsets, 3).tolist()), swapped)


def _distances(spot: Point, baseline: float) -> tuple[float, float]:
    return math.dist(spot, (0, baseline / 2)), math.dist(spot, (0, -baseline / 2))
