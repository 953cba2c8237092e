"""The track of the person who wears the modules. UWB alone says who that is."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.tracking import hypotheses
from sitpaa_ros.tracking.detections import Detections
from sitpaa_ros.tracking.ranging import branch, forward, seed
from sitpaa_ros.tracking.track import TRACK, Track
from sitpaa_ros.tracking.view import View

# Of all starts: people are asked to stand in front, and calibration finds swapped antennas.
_STARTS_BEHIND, _STARTS_SWAPPED = 0.1, 0.005
_MOST_SEEDS = 5  # in a round
NO_CANDIDATES = np.empty((0, 3))


class Doubts(NamedTuple):
    other_side: float  # the probability that they are on the other side of the antennas' line
    swapped: float  # the probability that antenna a is the right one
    xx: float  # m^2: the covariance of their place on this side
    xy: float
    yy: float
    variance: float  # as in `Knees`


class Wearer:
    def __init__(self, t: float, metres: Array, antennas: Array, *, moves: bool) -> None:
        """Both antennas must have a range. Unless they ever move, the wearer is ahead of them."""
        self.t, self._born, self._moves = t, t, moves
        images = 4 if moves else 1
        self.tracks: Array = np.zeros(images, TRACK)
        for image, track in enumerate(self.tracks):
            behind, swapped = image & 1, image >> 1
            track["id"], track["swapped"] = image, swapped
            track["weight"] = math.log(_STARTS_BEHIND**behind * _STARTS_SWAPPED**swapped)
            x, y, error = hypotheses.trilaterate(metres, antennas, swapped, not behind)
            seed(track, x, y, error, metres, antennas)
        self._next_id = images

    @property
    def best(self) -> Track:
        return self.tracks[0]

    def add_detections(self, seen: Detections, owners: Array, view: View) -> None:
        hypotheses.witness(self.tracks, self.t, seen, owners, view)

    def add_ranges(self, t: float, metres: Array, antennas: Array, candidates: Array) -> Doubts:
        """`candidates` are detections that could be the wearer, were a shadow hiding that."""
        tracks = hypotheses.survivors(branch(self.tracks, t, t - self.t, metres, antennas))
        best = tracks[0]
        if not self._moves and forward(antennas, *best["mean"][:2].tolist()) < 0:
            hypotheses.mirror(best, antennas, True, False)
        doubts = Doubts(*hypotheses.doubts(tracks, antennas))
        self.tracks = hypotheses.with_seeds(
            tracks, metres, antennas, candidates, self._next_id, self._moves, t - self._born
        )
        self.t, self._next_id = t, self._next_id + _MOST_SEEDS
        return doubts
