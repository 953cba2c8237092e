"""One person, or what may turn out to be one, followed from frame to frame."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.ellipsoid import Ellipsoid
from sitpaa_ros.radar.points import LOW, pool_points
from sitpaa_ros.radar.spot import Spot

NO_SPOT_POINTS = np.empty((0, 4))
BODY_LENGTH = 1.5  # m

_ACCELERATION_NOISE = 1.5  # m²/s³
_COASTING_TIME = 0.5  # s; an unseen person has more likely stopped than walked on
_FRAME_GAP, _SLOWING_TIME = 0.3, 0.25  # s
_GLINT_VARIANCE = 0.08**2  # m², of the wander that all points of a frame share
_POINT_VARIANCE = 0.25**2  # m²
_EVIDENCE_TIME = 1.0  # s
_BODY_RADIUS = 0.6  # m
_LEAP = 0.7  # m
_SUNK, _FORGETTING = 0.75, 0.15  # of the recent height; m/s at which that is forgotten
_POOL_SIZE = 128
_WALKING = 0.45  # m/s


class Track:
    """A constant-velocity Kalman filter on the floor plan, and the recent points above it."""

    def __init__(self, t: float, x: float, y: float, z: float) -> None:
        self.id: int | None = None  # given once this is taken for a person
        self.x, self.y, self.z = x, y, z
        self.vx = self.vy = self.doppler = 0.0
        self.began = self.seen = t
        self.vouched = -math.inf  # when the firmware last had a track here
        self.sightings = 0
        self.strength = 0.0  # points in about the last second
        self.echo = 0.0  # the share of recent sightings at which it mimicked a nearer person
        self.points = NO_SPOT_POINTS
        self.visitor: Track | None = None  # someone beside this body on the floor
        self._t = self._upright = t
        self._walking = self._missed = False
        self._top = 0.0  # m: the height of a few seconds ago
        self._ellipsoid: Ellipsoid | None = None
        self._pool, self._pooled = np.empty((_POOL_SIZE, 4)), 0
        self._variances = 0.1, 0.0, 1.0  # of place, shared, and of speed; the same for x and y
        self._firmware_velocity: Sequence[float] = ()

    @property
    def unseen(self) -> float:
        return self._t - self.seen

    def distance(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)

    def claim(self) -> tuple[float, ...]:
        """Return the row for `share_out`. A person who was just seen goes before any other."""
        if self.visitor:
            return self.x, self.y, self.z, 0.5, 0.5, 10.0
        reach = 1.1 if self.z < LOW else 0.8
        # Someone who has just vanished may have fallen between two frames, a body's length away.
        toppled = self.id is not None and self.z >= LOW and self._missed and self.unseen < 2.0
        handicap = 0.4 * (self.id is None) + 0.4 * (self.unseen > 1.0)
        return self.x, self.y, self.z, reach, BODY_LENGTH if toppled else reach, handicap

    def mind_visitors(self, people: Sequence[Track]) -> None:
        """A body on the floor yields to whoever comes close, or its spot would leave with them."""
        if self.z >= LOW:
            self._upright, self.visitor = self._t, None
        elif self._t - self._upright > 1.0:
            near = [one for one in people if self.distance(one.x, one.y) < BODY_LENGTH]
            if self.visitor not in near:
                self.visitor = next((one for one in near if one.z > 0.9 and not one.unseen), None)

    def continue_from(self, former: Track) -> None:
        """Take the id of a lost track, which then expires."""
        self.id, former.id = former.id, None
        self.sightings += former.sightings
        former.seen = former.vouched = -math.inf

    def predict(self, t: float) -> None:
        self._missed = self.unseen > 0
        dt, self._t = t - self._t, t
        self.points = NO_SPOT_POINTS
        self.strength *= math.exp(-dt / _EVIDENCE_TIME)
        self._top = max(self.z, self._top - _FORGETTING * dt)
        if sinking := self.z < _SUNK * self._top:
            self._walking = False  # a fall is quick too, and may end out of sight
        if self.unseen > _COASTING_TIME:
            self.vx = self.vy = 0.0
            self._variances = 0.1, 0.0, 0.3
            return
        if self.z < LOW or self.unseen > _FRAME_GAP or (sinking and self._missed):
            # A body does not slide along the floor.
            slowed = math.exp(-dt / _SLOWING_TIME)
            self.vx, self.vy = slowed * self.vx, slowed * self.vy
        self.x += self.vx * dt
        self.y += self.vy * dt
        place, shared, speed = self._variances
        noise = _ACCELERATION_NOISE * dt
        self._variances = (
            place + dt * (2 * shared + dt * speed) + noise * dt**2 / 3,
            shared + dt * speed + noise * dt / 2,
            speed + noise,
        )

    def take_points(self, points: Array) -> None:
        if not len(points) or (len(points) < 3 and self._may_be_false(points)):
            return
        x, y, doppler, self.z, *shape = pool_points(self._pool, self._pooled, points, self._t)
        self._pooled += len(points)
        self._ellipsoid = Ellipsoid(*shape)
        self.points = points
        self.strength += len(points)
        self.doppler += (doppler - self.doppler) * (0.5 if self.sightings else 1.0)
        self._correct(x, y, _GLINT_VARIANCE + _POINT_VARIANCE / len(points))

    def take_firmware_track(self, x: float, y: float, z: float, velocity: Sequence[float]) -> None:
        """Keep this spot alive. Points, where there are any, place it with less lag."""
        self.vouched = self._t
        if self._ellipsoid is not None:
            return
        # Without points the firmware coasts at one velocity, which can lift a body off the floor.
        coasting = velocity == self._firmware_velocity and any(velocity)
        self.z = min(z, self.z) if coasting else z
        self._firmware_velocity = velocity
        self._correct(x, y, 1e-4)

    def has_expired(self, hold_time: float) -> bool:
        """A walker who vanishes has left. Anyone else may only be keeping still."""
        silence = self._t - max(self.seen, self.vouched)
        if self.id is None:
            return silence > 0.7
        # The firmware keeps a still person's track for half a minute, and ends any other at once.
        dismissed = abs(self.vouched - self.seen) < 5.0
        if (self._walking or dismissed) and self.z >= LOW:
            return silence > 1.5
        # What was only glimpsed is held only briefly.
        return silence > (hold_time if self.sightings >= 30 else 1.5 + 0.2 * self.sightings)

    def spot(self) -> Spot:
        assert self.id is not None
        motion = self.x, self.y, self.z, self.vx, self.vy
        return Spot(self.id, *motion, self.unseen, self.points, self._ellipsoid)

    def _may_be_false(self, few: Array) -> bool:
        """A false point lands near a faded person every few seconds, and would drag the spot."""
        places = few[:, :2].tolist()
        if len(places) == 2:
            return math.dist(*places) > _BODY_RADIUS
        return self.unseen >= _COASTING_TIME or self.distance(*places[0]) > _BODY_RADIUS

    def _correct(self, x: float, y: float, variance: float) -> None:
        place, shared, speed = self._variances
        gain, speed_gain = place / (place + variance), shared / (place + variance)
        dx, dy = x - self.x, y - self.y
        if math.hypot(dx, dy) > _LEAP:  # another part of the body shows: that is no speed
            gain, speed_gain = max(gain, 0.7), 0.0
        self.x, self.y = self.x + gain * dx, self.y + gain * dy
        self.vx, self.vy = self.vx + speed_gain * dx, self.vy + speed_gain * dy
        self._variances = place * (1 - gain), shared * (1 - gain), speed - speed_gain * shared
        self.seen = self._t
        self.sightings += 1
        # A person who comes to rest gives ever fewer points, and those make a noisy velocity.
        if len(self.points) not in (1, 2):
            slow_points = len(self.points) and self.doppler and abs(self.doppler) < 0.12
            self._walking = math.hypot(self.vx, self.vy) > _WALKING * (2 if slow_points else 1)
        elif abs(self.doppler) < 0.12:
            self._walking = False
        elif min(abs(self.doppler), math.hypot(self.vx, self.vy)) > _WALKING:
            self._walking = True
