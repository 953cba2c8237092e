"""A stand-in for the People Tracking firmware's tracker, with the faults that the paper saw.

It is told which points are whose. Its tracks lag, overshoot and coast as real ones do; a sparse
cloud can split off a second track at the knees; and a track that is lost re-forms, with a new id,
on whatever shows first, which may be the legs.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.mount import Mount

_LEAST_POINTS = 6  # to start a track
_IDS = 30
_KNEES = 0.6  # m
_LOST_TIME, _STATIC_TIME, _KNEE_TIME = 0.3, 27.5, 0.6  # s without points, moving and at rest


@dataclass
class _Track:
    id: int
    position: Array
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    unseen: float = 0.0


class FirmwareTracker:
    def __init__(self, mount: Mount, rng: np.random.Generator) -> None:
        self._mount, self._rng = mount, rng
        self._ids = itertools.cycle(range(_IDS))
        self._tracks: dict[int, _Track] = {}
        self._knees: dict[int, _Track] = {}

    def step(self, dt: float, clouds: Sequence[Array]) -> Array:
        """Take each person's points; return rows of `Frame.tracks`."""
        for person, cloud in enumerate(clouds):
            self._follow(person, cloud[:, :3], dt)
            self._split(person, cloud[:, :3], dt)
        tracks = [*self._tracks.items(), *self._knees.items()]
        rows = [(one.id, *one.position, *one.velocity) for key, one in tracks if key < len(clouds)]
        return np.array(rows, dtype=float).reshape(-1, 7)

    def _follow(self, person: int, points: Array, dt: float) -> None:
        track = self._tracks.get(person)
        if track is None:
            if len(points) >= _LEAST_POINTS:
                self._tracks[person] = _Track(next(self._ids), points.mean(axis=0))
            return
        track.position = track.position + dt * track.velocity
        gated = points[np.linalg.norm(points - track.position, axis=1) < 0.8]
        if len(gated):
            error = gated.mean(axis=0) - track.position
            track.position += min(4 * dt, 1.0) * error
            track.velocity = track.velocity + 6 * dt * error
            track.unseen = 0.0
            return
        track.unseen += dt
        if np.linalg.norm(track.velocity) < 0.5:
            track.velocity = np.zeros(3)
        if track.unseen > (_LOST_TIME if track.velocity.any() else _STATIC_TIME):
            del self._tracks[person]

    def _split(self, person: int, points: Array, dt: float) -> None:
        low = points[self._mount.to_base(points)[:, 2] < _KNEES]
        if knees := self._knees.get(person):
            knees.unseen += dt
            if knees.unseen > _KNEE_TIME:
                del self._knees[person]
        elif 3 <= len(low) < len(points) < 15 and self._rng.random() < 2 * dt:
            self._knees[person] = _Track(next(self._ids), low.mean(axis=0))
