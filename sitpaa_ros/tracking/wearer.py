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
_BEHIND, _SWAPPED = 0.1, 0.005
_OUTSIDER = -18.0  # the weight at which a mirror image that was ruled out gets another chance
_PROOF = 2.5  # m that one antenna has swept round the other
_AT_REST, _LATELY = 0.02, 0.3  # m/s, s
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
        self._antennas, self._swept, self._next_id = antennas, 0.0, 1
        self.tracks: Array = np.zeros(1, TRACK)
        seed(self.best, *hypotheses.trilaterate(metres, antennas, 0, True), metres, antennas)
        self._add_images(np.log([1, _BEHIND, _SWAPPED, _BEHIND * _SWAPPED]))

    @property
    def best(self) -> Track:
        return self.tracks[0]

    def add_detections(self, seen: Detections, owners: Array, view: View) -> None:
        hypotheses.witness(self.tracks, self.t, seen, owners, view)

    def add_ranges(self, t: float, metres: Array, antennas: Array, candidates: Array) -> Doubts:
        """`candidates` are detections that could be the wearer, were a shadow hiding that."""
        (a, b), (last_a, last_b) = antennas.tolist(), self._antennas.tolist()
        moved = math.dist(a, last_a) + math.dist(b, last_b)
        self._swept += math.hypot(
            *(p - q - r + s for p, q, r, s in zip(a, b, last_a, last_b, strict=True))
        )
        self._antennas, tracks = antennas, self.tracks
        # Antennas do not change places on the way, so that doubt ends once the robot has turned.
        swap = _OUTSIDER if self._swept < _PROOF or self.best["swapped"] else -math.inf
        images = np.array([0.0, _OUTSIDER, swap, swap])
        if moved < _AT_REST * (t - self.t) and t - tracks["seen"].max() > _LATELY:
            tracks = hypotheses.without_images(tracks, antennas, images)

        tracks = hypotheses.survivors(branch(tracks, t, t - self.t, metres, antennas))
        if not self._moves and forward(antennas, *tracks[0]["mean"][:2].tolist()) < 0:
            hypotheses.mirror(tracks[0], antennas, True, False)
        self.t = t
        self.tracks = hypotheses.with_seeds(tracks, metres, antennas, candidates, t - self._born)
        self._add_images(images)
        return Doubts(*hypotheses.doubts(self.tracks, antennas))

    def _add_images(self, weights: Array) -> None:
        if self._moves:
            self.tracks = hypotheses.with_images(self.tracks, self._antennas, weights)
        self._next_id = hypotheses.named(self.tracks, self._next_id)
