"""Point clouds from 3-D bodies.

Counts, spreads and false points follow the People Tracking captures; `sitpaa bench radar realism`
compares them. What a moving radar sees is modelled from physics alone, as no recording shows it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sitpaa_ros.body import JOINTS
from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.radar.frame import NO_TRACKS, Frame
from sitpaa_ros.radar.mount import HALF_VIEW, Mount, yaw_rotation
from sitpaa_ros.sim.radar.firmware import FirmwareTracker

# From joint, to joint, radius in m, share of the echo, and places along it that can glint.
_TRUNK = (
    ("pelvis", "chest", 0.12, 0.2, 3),
    ("chest", "neck", 0.12, 0.44, 3),
    ("neck", "head", 0.08, 0.16, 2),
)
_LIMBS = (
    ("shoulder", "elbow", 0.05, 0.045, 2),
    ("elbow", "wrist", 0.04, 0.02, 2),
    ("hip", "knee", 0.07, 0.025, 2),
    ("knee", "ankle", 0.05, 0.01, 2),
)
_BONES = _TRUNK + tuple(
    (f"{side}_{first}", f"{side}_{second}", radius, share, count)
    for side in ("left", "right")
    for first, second, radius, share, count in _LIMBS
)
_SITES = [
    (JOINTS.index(first), JOINTS.index(second), (place + 0.5) / count, radius, share / count)
    for first, second, radius, share, count in _BONES
    for place in range(count)
]
_FIRST, _SECOND, _ALONG, _RADIUS, _SHARE = map(np.array, zip(*_SITES, strict=True))
_IS_LEG = np.array(["hip" in JOINTS[index] or "knee" in JOINTS[index] for index in _FIRST])

_DOPPLER_BIN = 0.0697  # m/s
_FARTHEST = 8.0  # m
_GLINT_TIME = 0.4  # s
_ROOM = 10.0  # m; the still furniture repeats at this distance


@dataclass(frozen=True)
class Imperfections:
    points: float = 50.0  # from a person in brisk motion, at 2 m on the boresight
    legs: float = 1.0  # how strongly the legs show, against these captures
    glint: float = 0.9  # how unevenly the body shines: the deviation of the logarithm
    angle_noise: float = 0.04  # rad, of each point
    elevation_wander: float = 0.025  # rad, shared by a person's points
    outliers: float = 0.03  # the share of points in a sidelobe
    height_gain: float = 0.02  # m of height for each m of range
    false_points: float = 1.0  # in a frame, anywhere; there are more just before the antenna
    multipath: float = 0.1  # the share of points that return again, from further away
    fades: float = 0.02  # per s: for up to a second, only the legs show, or nothing
    furniture: int = 60  # still reflectors in a room, which show when the radar moves
    metal: tuple[Pose, ...] = ()  # upright sheets: a point on each, and the way that it faces


@dataclass
class _Body:
    sites: Array
    glints: Array  # of unit variance: one for each site, for the body, and for its elevation
    multipath_delay: float  # m
    faded_until: float = -math.inf
    fade: Array = field(default_factory=lambda: np.ones(len(_SHARE)))


class RadarSensor:
    """Call `frame` at the radar's rate, with each person always at the same place in the list."""

    def __init__(
        self,
        mount: Mount,
        rng: np.random.Generator,
        imperfections: Imperfections | None = None,
        *,
        tracks: bool = False,
    ) -> None:
        """With `tracks`, frames also hold what the People Tracking firmware would follow."""
        self._mount, self._rng = mount, rng
        self._flaws = imperfections or Imperfections()
        self._firmware = FirmwareTracker(mount, rng) if tracks else None
        self._furniture = rng.uniform(0, (_ROOM, _ROOM, 2.0), (self._flaws.furniture, 3))
        self._shares = _SHARE * np.where(_IS_LEG, self._flaws.legs, 1.0)
        self._bodies: list[_Body] = []
        self._previous: tuple[float, Array] | None = None
        self._number = 0

    def frame(self, t: float, people: Sequence[Array], pose: Pose = ORIGIN) -> Frame:
        """Take each person's 18 x 3 joints and the base's pose, both in the world."""
        turn = yaw_rotation(pose.yaw)
        origin = turn @ self._mount.origin + (pose.x, pose.y, 0.0)
        axes = turn @ self._mount.rotation
        then, before = self._previous or (t, origin)
        dt = t - then if t > then else 0.1
        velocity = (origin - before) / dt
        self._previous = t, origin
        del self._bodies[len(people) :]

        clouds = []
        for index, joints in enumerate(people):
            lit = self._lit(origin, joints[1], people)
            clouds.append(self._person(index, joints, t, dt, origin, velocity, axes, lit))
        strays = [self._false_points(), self._clutter(origin, velocity, axes)]
        strays += [self._echoes(*pair, origin, axes) for pair in enumerate(clouds)]

        seen = [self._measured(cloud) for cloud in clouds]
        points = np.concatenate([*seen, self._measured(np.concatenate(strays))])
        tracks = self._firmware.step(dt, seen) if self._firmware else NO_TRACKS
        self._number += 1
        return Frame(points, tracks, self._number)

    def _lit(self, origin: Array, chest: Array, people: Sequence[Array]) -> float:
        """Return the share of a person's echo that nothing hides."""
        return math.prod(_shadow(origin, chest, other[1]) for other in people)

    def _person(
        self,
        index: int,
        joints: Array,
        t: float,
        dt: float,
        origin: Array,
        velocity: Array,
        axes: Array,
        lit: float,
    ) -> Array:
        """Return true x, y, z and Doppler in the radar's frame."""
        rng, flaws = self._rng, self._flaws
        bones = joints[_SECOND] - joints[_FIRST]
        sites = joints[_FIRST] + _ALONG[:, None] * bones
        if index == len(self._bodies):
            self._bodies.append(_Body(sites, rng.normal(size=len(sites) + 2), rng.uniform(1, 2.5)))
        body = self._bodies[index]
        moves, body.sites = (sites - body.sites) / dt, sites
        kept = math.exp(-dt / _GLINT_TIME)
        body.glints = kept * body.glints + math.sqrt(1 - kept**2) * rng.normal(size=len(sites) + 2)
        if rng.random() < flaws.fades * dt:
            body.faded_until = t + rng.uniform(0.3, 1.0)
            body.fade = _IS_LEG * rng.choice([0.0, 4.0])

        rays = sites - origin
        ranges = _lengths(rays) + 1e-6
        sight = rays / ranges[:, None]
        doppler = np.einsum("ij,ij->i", moves - velocity, sight)
        # The firmware removes what keeps its distance, so a still person all but vanishes.
        motion = np.abs(doppler) + 0.25 * _lengths(moves) + 0.004
        end_on = np.einsum("ij,ij->i", bones, sight) / (_lengths(bones) + 1e-6)
        expected = (
            flaws.points
            * lit
            * self._shares
            * (motion / (motion + 0.1))
            * (1 - 0.7 * end_on**2)
            * np.clip(0.4 + sites[:, 2], 0.0, 1.0)  # the floor's own echo masks what lies on it
            * np.minimum((2.5 / ranges) ** 1.5, 1.2)
            * np.maximum(sight @ axes[:, 0], 0.0)
            * _lognormal(body.glints[2:], flaws.glint)
            * _lognormal(body.glints[0], 0.6)
            * (body.fade if t < body.faded_until else 1.0)
        )
        chosen = np.repeat(np.arange(len(sites)), rng.poisson(expected))
        noise = rng.normal(size=(len(chosen), 4))
        rays = rays[chosen] + _RADIUS[chosen, None] * (0.5 * noise[:, :3] - 0.7 * sight[chosen])
        rise = flaws.elevation_wander * body.glints[1] + flaws.height_gain
        rays[:, 2] += rise * ranges[chosen] - 2.5 * flaws.height_gain
        return np.column_stack([rays @ axes, doppler[chosen] + 0.06 * noise[:, 3]])

    def _echoes(self, index: int, cloud: Array, origin: Array, axes: Array) -> Array:
        """Return a person's ghosts: further along the line of sight, and mirrored in metal."""
        rng = self._rng
        again = cloud[rng.random(len(cloud)) < self._flaws.multipath]
        delay = self._bodies[index].multipath_delay + rng.normal(0, 0.3, len(again))
        again[:, :3] *= (1 + delay / _lengths(again[:, :3]))[:, None]
        ghosts = [again]
        for sheet in self._flaws.metal:
            facing = np.array([math.cos(sheet.yaw), math.sin(sheet.yaw), 0.0]) @ axes
            offsets = cloud[:, :3] - (np.array([sheet.x, sheet.y, 1.0]) - origin) @ axes
            near = rng.random(len(cloud)) < 0.3 * (_lengths(offsets) < 1.8)
            mirrored = cloud[near]
            mirrored[:, :3] -= 2 * (offsets[near] @ facing)[:, None] * facing
            ghosts.append(mirrored)
        return np.concatenate(ghosts)

    def _false_points(self) -> Array:
        rng = self._rng
        far, near = rng.poisson((self._flaws.false_points, 2.0))
        draws = rng.uniform((0.5, -1.1, -0.7, -4.5), (7.2, 1.1, 0.7, 4.5), (far + near, 4))
        draws[far:, 0] = 0.253
        return np.column_stack([_cartesian(*draws.T[:3]), draws[:, 3]])

    def _clutter(self, origin: Array, velocity: Array, axes: Array) -> Array:
        if not velocity.any():
            return np.empty((0, 4))
        rays = self._furniture - origin
        rays[:, :2] = (rays[:, :2] + _ROOM / 2) % _ROOM - _ROOM / 2
        doppler = -(rays @ velocity) / _lengths(rays)
        expected = np.abs(doppler) / (np.abs(doppler) + 0.1)
        chosen = np.repeat(np.arange(len(rays)), self._rng.poisson(expected))
        noise = self._rng.normal(0, 0.03, len(chosen))
        return np.column_stack([rays[chosen] @ axes, doppler[chosen] + noise])

    def _measured(self, cloud: Array) -> Array:
        """Add the errors of range and angle, and drop what is out of view."""
        rng, flaws = self._rng, self._flaws
        x, y, z, doppler = cloud.T
        noise = rng.normal(size=(4, len(cloud)))
        sidelobe = rng.random(len(cloud)) < flaws.outliers
        spread = np.where(sidelobe, 0.35, flaws.angle_noise)
        distance = _lengths(cloud[:, :3]) + 0.03 * noise[0]
        azimuth = np.arctan2(y, x) + spread * noise[1]
        elevation = np.arctan2(z, np.hypot(x, y)) + spread * noise[2]
        bins = np.copysign(np.maximum(np.rint(np.abs(doppler) / _DOPPLER_BIN), 1), doppler)
        snr = np.exp(1.9 + 0.4 * noise[3])
        points = np.column_stack(
            [_cartesian(distance, azimuth, elevation), bins * _DOPPLER_BIN, snr]
        )
        widest = np.maximum(np.abs(azimuth), np.abs(elevation))
        return points[(widest < 1.15 * HALF_VIEW) & (distance < _FARTHEST)]


def _lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def _lognormal(normal: Array, deviation: float) -> Array:
    """Return factors with a mean of one."""
    return np.exp(deviation * normal - deviation**2 / 2)


def _cartesian(distance: Array, azimuth: Array, elevation: Array) -> Array:
    level = distance * np.cos(elevation)
    return np.array(
        [level * np.cos(azimuth), level * np.sin(azimuth), distance * np.sin(elevation)]
    ).T


def _shadow(origin: Array, chest: Array, other: Array) -> float:
    """Return the share of a person's echo that gets past another person's chest."""
    ray, obstacle = chest - origin, other - origin
    along = float(obstacle @ ray / (ray @ ray + 1e-9))
    return 0.15 if 0 < along < 0.9 and math.dist(along * ray, obstacle) < 0.3 else 1.0
