"""Which of the radar's spots wears the modules, and where the others stand in the way.

The robot only ever steers by UWB, so a wrong match can hold it back but never lead it astray.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.posture import Posture

_DEEPEST_SHADOW, _SPOT_ERROR = 1.9, 0.6  # m by which a spot may be nearer, or anywhere else
_LOYALTY = 0.3  # m in favour of the spot that matched last
_FADED, _GONE = 0.5, 1.5  # s unseen
_UPRIGHT_RADIUS, _LYING_RADIUS = 0.35, 1.0  # m
_FORESIGHT = np.array([[0.0], [0.5], [1.0]])  # s
_VELOCITY_TIME, _WALKING_SPEED = 0.4, 0.5  # s, m/s
_WARINESS = 0.8  # s
_RING = np.array([[math.cos(angle), math.sin(angle)] for angle in np.arange(16) * math.tau / 16])


class Crowd:
    def __init__(self) -> None:
        self.wearer: Sighting | None = None
        self.bystanders: list[Sighting] = []
        self._t = self._closed_in = -math.inf
        self._motion: dict[int, tuple[Array, Array]] = {}  # place and velocity, by id
        self._wearer_ids: set[int] = set()

    def see(self, t: float, reported: Sequence[Sighting], person: Point, robot: Point) -> None:
        known = {spot.id: spot for spot in self.bystanders}
        placed = (
            one if math.isfinite(sum(one.position)) else known.get(one.id) for one in reported
        )
        spots = [spot for spot in placed if spot]
        self._motion = {spot.id: self._moved(spot, t - self._t) for spot in spots}
        self._t = t
        fit = {spot.id: self._misfit(spot, person, robot) for spot in spots}
        candidates = [spot for spot in spots if fit[spot.id] < math.inf]
        self.wearer = min(candidates, key=lambda spot: fit[spot.id], default=None)
        if self.wearer and not self.wearer.unseen:
            place, velocity = self._motion[self.wearer.id]
            if velocity @ (robot - place) > _WALKING_SPEED * math.dist(place, robot):
                self._closed_in = t
        # A spot that faded while it was the wearer's is one that they have left behind.
        self._wearer_ids = {
            spot.id
            for spot in spots
            if spot is self.wearer or (spot.unseen > 0 and spot.id in self._wearer_ids)
        }
        others = [spot for spot in spots if spot is not self.wearer]
        self.bystanders = [spot for spot in others if spot.fall or not self._has_left(spot)]

    def outlines(self) -> Array:
        """Return points round each bystander, and round where they are about to be."""
        rings = [np.empty((0, 2))]
        for spot in self.bystanders:
            place, velocity = self._motion[spot.id]
            radius = (
                _LYING_RADIUS if spot.fall or spot.posture == Posture.LYING else _UPRIGHT_RADIUS
            )
            rings += [centre + radius * _RING for centre in place + _FORESIGHT * velocity]
        return np.concatenate(rings)

    def closes_in(self, t: float) -> bool:
        """Tell whether the wearer's spot is coming at the robot, or has just been.

        UWB may disagree: the spot can have gone over to a bystander who brushed past.
        """
        return t - self._closed_in < _WARINESS

    def _has_left(self, spot: Sighting) -> bool:
        """People who keep still fade from a radar. Who fades at a walk has gone out of view."""
        walked = math.hypot(*self._motion[spot.id][1]) > _WALKING_SPEED
        return spot.id in self._wearer_ids or (spot.unseen > _GONE and walked)

    def _moved(self, spot: Sighting, dt: float) -> tuple[Array, Array]:
        place = np.array(spot.position)
        if spot.id not in self._motion or not 0 < dt < _FADED:
            return place, np.zeros(2)
        before, velocity = self._motion[spot.id]
        if spot.unseen > 0:
            return place, velocity
        share = min(dt / _VELOCITY_TIME, 1.0)
        return place, velocity + share * ((place - before) / dt - velocity)

    def _misfit(self, spot: Sighting, person: Point, robot: Point) -> float:
        distance = math.dist(person, robot)
        sight = Pose(*robot, math.atan2(person[1] - robot[1], person[0] - robot[0]))
        along, across = sight.to_child(*spot.position)
        # Only a spot that is seen now can show that a shadow has lengthened the ranges.
        nearest = distance - (_SPOT_ERROR if spot.unseen > _FADED else _DEEPEST_SHADOW)
        if not (max(nearest, 0.0) < along < distance + _SPOT_ERROR):
            return math.inf
        if not abs(across) < _SPOT_ERROR + 0.1 * distance:
            return math.inf
        loyal = self.wearer is not None and spot.id == self.wearer.id
        return math.hypot(along - distance, across) - _LOYALTY * loyal + min(spot.unseen, 1.0)
