"""What reflects sound on a body: rough patches of cloth and hair, and glints on smooth curves.

There are two body models. Training sees only `ellipsoids`, and benchmarks only `tubes`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic.skeleton import unit

# From joint to joint. A segment's frame is x forward, y left and z along it.
SEGMENTS = (
    ("pelvis", "chest"),
    ("chest", "neck"),
    ("neck", "head"),
    *((f"{side}_shoulder", f"{side}_elbow") for side in ("left", "right")),
    *((f"{side}_elbow", f"{side}_wrist") for side in ("left", "right")),
    *((f"{side}_hip", f"{side}_knee") for side in ("left", "right")),
    *((f"{side}_knee", f"{side}_ankle") for side in ("left", "right")),
)
BELLY, CHEST, HEAD = range(3)
UPPER_ARMS, FOREARMS, THIGHS, SHANKS = (3, 4), (5, 6), (7, 8), (9, 10)
_PATCH = 0.045**2  # m2


class Fabric(NamedTuple):
    reflection: float  # of the pressure
    gloss: float  # the share of the reflected power that goes into glints


# Assumed, not measured: from soft and rough to bare.
FABRICS = {
    "cotton": Fabric(0.35, 0.15),
    "fiber": Fabric(0.5, 0.3),
    "silk": Fabric(0.6, 0.5),
    "skin": Fabric(0.9, 0.8),
}
_SKIN, _FACE = FABRICS["skin"], Fabric(0.8, 0.55)


class Surface(NamedTuple):
    """One row for each scatterer."""

    segment: Array
    centre: Array  # m, in the segment's frame
    normal: Array
    radius: Array  # m, of a glint's curve; 0 for a patch
    strength: Array  # m: the echo's pressure at 1 m, over the pressure that arrives
    focus: Array  # how fast the echo fades away from the normal


def ellipsoids(rng: np.random.Generator, height: float, girth: float, fabric: Fabric) -> Surface:
    """A body of ellipsoids, whose patches scatter alike."""
    body = _Builder(rng, height, girth, focus=rng.uniform(0.5, 4.0, 1))
    # Segment, centre along it, semi-axes and material, in shares of the body's height.
    parts = [
        (BELLY, 0.08, (0.068, 0.092, 0.13), fabric),
        (CHEST, 0.03, (0.066, 0.105, 0.11), fabric),
        (HEAD, 0.085, (0.057, 0.045, 0.068), _FACE),
        (HEAD, 0.015, (0.032, 0.032, 0.035), _SKIN),
        *((arm, 0.08, (0.028, 0.028, 0.11), fabric) for arm in UPPER_ARMS),
        *((arm, 0.07, (0.024, 0.024, 0.09), fabric) for arm in FOREARMS),
        *((arm, 0.19, (0.022, 0.022, 0.045), _SKIN) for arm in FOREARMS),
        *((leg, 0.12, (0.045, 0.045, 0.15), fabric) for leg in THIGHS + SHANKS),
    ]
    for segment, along, shares, material in parts:
        axes = body.sized(segment, shares) * rng.uniform(0.85, 1.15, 3)
        centre = np.array([0.0, 0.0, along * height]) + rng.normal(0, 0.008, 3)
        area = 4 * np.pi * np.mean((axes * np.roll(axes, 1)) ** 1.6) ** (1 / 1.6)
        spokes = unit(rng.standard_normal((round(area / _PATCH), 3)))
        body.patches(segment, centre + spokes * axes, unit(spokes / axes), material)
        if segment in (BELLY, CHEST):
            front = centre + np.array([axes[0], 0.0, rng.normal(0, 0.03)])
            body.glint(segment, front, rng.uniform(0.12, 0.35), material, focus=rng.uniform(2, 8))
        else:
            body.glint(segment, centre + np.array([axes[0], 0.0, 0.0]), axes[0], material)
    return body.surface()


def tubes(rng: np.random.Generator, height: float, girth: float, fabric: Fabric) -> Surface:
    """A body of boxy, tapered tubes with folds, shoulders and a jaw, whose patches all differ."""
    body = _Builder(rng, height, girth, focus=np.array([0.5, 1.5, 3.0, 6.0]))
    # Segment, start and end along it, half depth and half width at both, and material.
    parts = [
        (BELLY, (-0.02, 0.17), (0.072, 0.060), (0.098, 0.088), fabric),
        (CHEST, (0.0, 0.07), (0.064, 0.068), (0.090, 0.104), fabric),
        (CHEST, (0.07, 0.125), (0.068, 0.036), (0.104, 0.080), fabric),
        (HEAD, (0.0, 0.03), (0.030, 0.031), (0.030, 0.031), _SKIN),
        (HEAD, (0.03, 0.1), (0.046, 0.058), (0.032, 0.045), _FACE),
        (HEAD, (0.1, 0.15), (0.058, 0.022), (0.045, 0.018), _FACE),
        *((arm, (-0.01, 0.18), (0.031, 0.023), (0.031, 0.023), fabric) for arm in UPPER_ARMS),
        *((arm, (0.0, 0.15), (0.025, 0.016), (0.025, 0.018), fabric) for arm in FOREARMS),
        *((arm, (0.15, 0.24), (0.014, 0.009), (0.026, 0.022), _SKIN) for arm in FOREARMS),
        *((leg, (0.0, 0.25), (0.048, 0.030), (0.048, 0.030), fabric) for leg in THIGHS + SHANKS),
    ]
    for segment, span, depths, widths, material in parts:
        start, end = (body.sized(segment, ring) for ring in zip(depths, widths, span, strict=True))
        rise = end - start
        area = 1.7 * (start + end)[:2].sum() * np.hypot(rise[0], rise[2])
        along, turn = rng.random((2, round(area / _PATCH), 1))
        ring = np.hstack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        section = start + along * rise
        outline = np.sign(ring) * np.abs(ring) ** 0.75 * section[:, :2]
        outward = unit(np.sign(ring) * np.abs(ring) ** 1.25 / section[:, :2])
        normals = np.hstack([outward, np.full_like(along, -rise[0] / rise[2])])
        folds = rng.normal(0, 0.25, normals.shape)
        body.patches(segment, np.hstack([outline, section[:, 2:]]), unit(normals + folds), material)
    for side in (1, -1):
        body.glint(CHEST, body.sized(CHEST, (0.07, side * 0.045, 0.03)), 0.1, fabric, focus=2.0)
        body.glint(CHEST, body.sized(CHEST, (0.03, side * 0.105, 0.095)), 0.05, fabric)
    body.glint(BELLY, body.sized(BELLY, (0.068, 0.0, 0.11)), 0.2, fabric, focus=5.0)
    body.glint(HEAD, body.sized(HEAD, (0.058, 0.0, 0.105)), 0.08, _FACE)
    body.glint(HEAD, body.sized(HEAD, (0.055, 0.0, 0.04)), 0.035, _SKIN, focus=1.0)
    for arm in FOREARMS:
        body.glint(arm, body.sized(arm, (0.02, 0.0, 0.2)), 0.04, _SKIN)
    return body.surface()


class _Builder:
    def __init__(self, rng: np.random.Generator, height: float, girth: float, focus: Array) -> None:
        self._rng, self._height, self._girth, self._focus = rng, height, girth, focus
        self._parts: list[Surface] = []

    def sized(self, segment: int, shares: tuple[float, ...]) -> Array:
        girth = 1.0 if segment == HEAD else self._girth
        return self._height * np.array(shares) * [girth, girth, 1.0]

    def patches(self, segment: int, centres: Array, normals: Array, fabric: Fabric) -> None:
        count = len(centres)
        focus = self._rng.choice(self._focus, count)
        # A narrower lobe is stronger, as it holds the same power.
        power = _PATCH * fabric.reflection**2 * (1 - fabric.gloss) * (1 + focus) / (2 * np.pi)
        strength = np.sqrt(power) * self._rng.standard_normal(count)
        part = np.full(count, segment), centres, normals, np.zeros(count), strength, focus
        self._parts.append(Surface(*part))

    def glint(
        self, segment: int, front: Array, radius: float, fabric: Fabric, focus: float = 0.0
    ) -> None:
        """Add a sphere, given by its foremost point."""
        forward = np.array([1.0, 0.0, 0.0])
        strength = fabric.reflection * np.sqrt(fabric.gloss) * radius / 2
        row = segment, front - radius * forward, forward, radius, strength, focus
        self._parts.append(Surface(*(np.array([value]) for value in row)))

    def surface(self) -> Surface:
        return Surface(*(np.concatenate(column) for column in zip(*self._parts, strict=True)))
