"""The track of the person who wears the modules. UWB alone says who that is."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.knees import BIASES, ERRORS, SHADOW, Knees
from sitpaa_ros.legs.person import Person, Point, Verdict
from sitpaa_ros.tracking import hypotheses
from sitpaa_ros.tracking.detections import Detections
from sitpaa_ros.tracking.ranging import branch, forward, seed
from sitpaa_ros.tracking.track import LATELY, TRACK, Track
from sitpaa_ros.tracking.view import View

# Of all starts: people are asked to stand in front, and calibration finds swapped antennas.
_BEHIND, _SWAPPED = 0.1, 0.005
_OUTSIDER = -18.0  # the weight at which a mirror image that was ruled out gets another chance
_PROOF = 2.5  # m that one antenna has swept round the other
_AT_REST, _WALKS = 0.02, 0.12  # m/s
_DRIVEN, _WITNESSED = 0.3, 0.4  # m by the robot, and by legs that only swapped antennas explain
NO_CANDIDATES = np.empty((0, 3))


class Doubts(NamedTuple):
    other_side: float  # the probability that they are on the other side of the antennas' line
    swapped: float  # the probability that antenna a is the right one
    xx: float  # m^2: the covariance of their place on this side
    xy: float
    yy: float
    variance: float  # as in `Knees`


class Wearer:
    def __init__(self, t: float, first: Array, antennas: Array, *, moves: bool) -> None:
        """Unless the antennas ever move, the wearer is taken to be ahead of them."""
        self.tracks: Array = first
        self._t, self._born, self._heard, self._moves = t, t, [t, t], moves
        self._antennas, self._swept, self._next_id = antennas, 0.0, 1
        self._has_scan, self._driven, self._swap_seen = False, 0.0, 0.0
        self._add_images(np.log([1, _BEHIND, _SWAPPED, _BEHIND * _SWAPPED]))

    @classmethod
    def found(cls, t: float, metres: list[float], antennas: Array, *, moves: bool) -> Wearer | None:
        """Return None unless both antennas have a range."""
        first, ranges = np.zeros(1, TRACK), np.array(metres)
        x, y, error = hypotheses.trilaterate(ranges, antennas, 0, True)
        if math.isnan(x):
            return None
        seed(first[0], x, y, error, ranges, antennas)
        return cls(t, first, antennas, moves=moves)

    @property
    def best(self) -> Track:
        return self.tracks[0]

    @property
    def place(self) -> Point:
        x, y = self.best["mean"][:2].tolist()
        return x, y

    @property
    def is_seen(self) -> bool:
        return self.unseen(self._t) < LATELY

    @property
    def is_seen_walking(self) -> bool:
        """Legs that move where the ranges say leave no doubt of who they are."""
        best = self.best
        is_clear = best["mean"][ERRORS:BIASES].max() < 2 * SHADOW
        return bool(
            is_clear
            and self._t - best["moved"] < LATELY
            and math.hypot(*best["mean"][2:4]) > _WALKS
        )

    def unseen(self, t: float) -> float:
        """Return the seconds since a scan or the radar saw them."""
        return t - float(self.best["seen"])

    def silence(self, t: float) -> float:
        """Return the seconds since both antennas had a range."""
        return t - min(self._heard)

    def knees(self, sensor: Pose, speed: float, turn_rate: float) -> Knees:
        best = self.best
        return Knees(
            best["mean"],
            best["mean"] - best["before"],
            self.doubts.variance,
            best["innovation"],
            bool(best["changing"]),
            float(best["swing"]),
            self.is_seen,
            sensor,
            speed,
            turn_rate,
        )

    def person(self, verdict: Verdict, reason: str) -> Person:
        x, y, vx, vy, stride_x, stride_y, *errors = self.best["mean"][:BIASES].tolist()
        return Person(
            self._t,
            *verdict,
            position=(x, y),
            velocity=(vx, vy),
            covariance=(self.doubts.xx, self.doubts.xy, self.doubts.yy),
            legs=((x + stride_x, y + stride_y), (x - stride_x, y - stride_y)),
            age=self.silence(self._t),
            shadow=max(errors) if max(errors) > SHADOW else 0.0,
            reason=reason,
        )

    def add_detections(self, seen: Detections, velocities: Array, view: View) -> None:
        self._has_scan |= not seen.is_vague
        hypotheses.witness(self.tracks, self._t, seen, velocities, view)

    def add_ranges(self, t: float, metres: list[float], antennas: Array, candidates: Array) -> None:
        """`candidates` are detections that could be the wearer, were a shadow hiding that."""
        dt, self._t, tracks, ranges = t - self._t, t, self.tracks, np.array(metres)
        for link, measured in enumerate(metres):
            if not math.isnan(measured):
                self._heard[link % 2] = t
        before, moved = self._antennas, self._move_antennas(antennas)
        # Antennas do not change places on the way, so that doubt ends once the robot has turned.
        swap = _OUTSIDER if self._swept < _PROOF or self.best["swapped"] else -math.inf
        images = np.array([0.0, _OUTSIDER, swap, swap])
        if moved < _AT_REST * dt and t - tracks["seen"].max() > LATELY:
            tracks = hypotheses.without_images(tracks, antennas, images)

        tracks, self._driven = (
            branch(tracks, t, dt, ranges, antennas),
            self._driven + _shift(before, antennas),
        )
        # Walls mimic swapped antennas; and until the robot has driven, so does someone behind it.
        if self._swap_seen < _WITNESSED and (self._has_scan or self._driven < _DRIVEN):
            hypotheses.distrust_swaps(tracks, t)
        tracks = hypotheses.survivors(tracks)
        if (best := tracks[0])["swapped"] and t - best["shown"] < LATELY:
            self._swap_seen += dt * math.hypot(*best["mean"][2:4])
        if not self._moves and forward(antennas, *tracks[0]["mean"][:2].tolist()) < 0:
            hypotheses.mirror(tracks[0], antennas, True, False)
        self.tracks = hypotheses.with_seeds(tracks, ranges, antennas, candidates, t - self._born)
        self._add_images(images)

    def _move_antennas(self, antennas: Array) -> float:
        """Return how far they have moved, together."""
        a, b = (complex(x, y) for x, y, _ in (antennas - self._antennas).tolist())
        self._antennas, self._swept = antennas, self._swept + abs(a - b)
        return abs(a) + abs(b)

    def _add_images(self, weights: Array) -> None:
        if self._moves:
            self.tracks = hypotheses.with_images(self.tracks, self._antennas, weights)
        self._next_id = hypotheses.named(self.tracks, self._next_id)
        self.doubts = Doubts(*hypotheses.doubts(self.tracks, self._antennas))


def _shift(before: Array, antennas: Array) -> float:
    """Return how far the point between the antennas has moved."""
    (a_x, a_y, _), (b_x, b_y, _) = (antennas - before).tolist()
    return math.hypot(a_x + b_x, a_y + b_y) / 2
