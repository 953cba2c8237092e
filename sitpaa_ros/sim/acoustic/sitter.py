"""A person at a desk: their build, and their own way of holding each posture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sitpaa_ros.acoustic.labels import POSTURES
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic import surface
from sitpaa_ros.sim.acoustic.draw import Draw

# Degrees forward from the vertical of the lower back, the chest and the head, from and to.
_PITCHES = {
    "upright": ((-4, 5), (-2, 10), (0, 18)),
    "leaning_forward": ((14, 25), (24, 40), (10, 35)),
    "leaning_back": ((-27, -15), (-22, -8), (-12, 10)),
    "lying_on_desk": ((25, 36), (58, 75), (75, 100)),
    "holding_head": ((9, 21), (16, 34), (10, 38)),
}
_INCONSTANCY = 0.15  # of a pitch's span, from one time to the next


@dataclass(frozen=True)
class Sitter:
    height: float  # m
    depth: float  # m from the spine's line to the front of the chest
    seat: float  # m above the floor
    breath_rate: float  # Hz
    breath_depths: tuple[float, float]  # m that belly and chest move out and in
    sway: float  # rad
    tempo: float  # s that an action takes
    habits: dict[str, Array]  # where in each posture's spans their pitches lie, 0 to 1
    surface: surface.Surface

    @classmethod
    def random(cls, draw: Draw, clothing: str | None = None) -> Sitter:
        rng = draw.rng
        height, girth = draw(1.5, 1.95), draw(0.82, 1.25)
        fabric = surface.FABRICS[clothing or rng.choice(list(surface.FABRICS))]
        fabric = fabric._replace(reflection=fabric.reflection * draw(0.75, 1.1))
        model = surface.tubes if draw.held_out else surface.ellipsoids
        return cls(
            height=height,
            depth=0.066 * height * girth,
            seat=draw(0.41, 0.49),
            breath_rate=draw(0.16, 0.36),
            breath_depths=(draw(0.001, 0.004), draw(0.0007, 0.003)),
            sway=draw(0.001, 0.006),
            tempo=draw(0.8, 1.9),
            habits={posture: rng.random(3) for posture in POSTURES},
            surface=model(rng, height, girth, fabric),
        )

    def pitches(self, posture: str, rng: np.random.Generator) -> Array:
        low, high = np.radians(_PITCHES[posture]).T
        return low + (high - low) * np.clip(rng.normal(self.habits[posture], _INCONSTANCY), 0, 1)
