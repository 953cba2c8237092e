"""The place: a desk, a device on it, and everything else that reflects."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sitpaa_ros.acoustic.profiles import BINS
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic.draw import Draw

# Reflectors within 3.5 m, and their mean level at 1 m in dB, relative to the direct path.
ROOMS = {
    "office": (30, -48.0),
    "classroom": (20, -48.0),
    "restaurant": (40, -46.0),
    "dormitory": (45, -48.0),
    "home": (25, -50.0),
    "empty home": (6, -50.0),
    "library": (30, -52.0),
    "car": (60, -42.0),
}


@dataclass(frozen=True)
class Device:
    """A speaker with a microphone beside it. Levels span those of the real phone recordings."""

    level: float  # dB of full scale, of the direct path
    signal_to_noise: float  # dB, of the direct path over the noise in the band
    coupling: float  # 1/m: the direct path's pressure, over the speaker's at 1 m
    directivity: float  # the pressure falls as exp(-directivity * (1 - cos)) off the axis
    tilt: float  # rad, of the axis above the horizontal
    lift: float  # m above the desk
    mirror: float  # m; its strength as a reflector, which sends an echo round again
    pumping: float  # dB by which gain control wanders
    drift: float  # of the microphone's clock against the speaker's
    colour: Array  # the response of speaker and microphone, over the band

    @classmethod
    def random(cls, draw: Draw) -> Device:
        across = np.linspace(0, 1, BINS)
        ripples = np.cos(np.pi * np.outer(across, [1, 2, 3, 4])) @ draw.rng.normal(0, 0.12, (4, 2))
        return cls(
            level=draw(-30.0, -15.0),
            signal_to_noise=draw(38.0, 64.0),
            coupling=draw(4.0, 14.0),
            directivity=draw(0.3, 2.0),
            tilt=draw(0.0, 0.6),
            lift=draw(0.01, 0.12),
            mirror=draw(0.0, 0.06),
            pumping=draw(0.0, 2.0),
            drift=draw(-50e-6, 50e-6),
            colour=10 ** (draw(-14.0, 2.0) * (across - 0.5) / 20) * np.exp(ripples @ [1, 1j]),
        )


@dataclass(frozen=True)
class Room:
    has_desk: bool  # without one, the device is on a robot
    desk_height: float  # m
    desk_reflection: float
    chair_depth: float  # m, from the upright chest to the back of the chair
    chair_strength: float  # m, as in `Surface`
    draught: float  # by which the speed of sound wanders, as a share
    ranges: Array  # m, of the reflectors
    strengths: Array  # relative to the direct path

    @classmethod
    def random(cls, draw: Draw, kind: str | None = None, *, has_desk: bool = True) -> Room:
        rng = draw.rng
        count, level = ROOMS[kind or rng.choice(list(ROOMS))]
        things = rng.uniform(0.25, 3.5, count)
        walls = rng.uniform(0.9, 3.5, 3)
        # The speaker rings and the case reflects: about -30 dB at 0.3 m in the real recordings.
        ringing = rng.uniform(0.03, 0.5, 20)
        decibels = [
            level - 20 * np.log10(things),
            -36 - 20 * np.log10(walls),
            draw(-24.0, -16.0) - 60 * ringing,
        ]
        strengths = 10 ** (np.concatenate(decibels) / 20)
        return cls(
            has_desk=has_desk,
            desk_height=draw(0.68, 0.79) if has_desk else draw(0.55, 0.85),
            desk_reflection=draw(0.2, 0.8) * has_desk,
            chair_depth=draw(0.22, 0.5),
            chair_strength=draw(0.0, 0.05),
            draught=draw(1e-5, 2e-4),
            ranges=np.concatenate([things, walls, ringing]),
            strengths=strengths * rng.standard_normal(len(strengths)),
        )

    def rearranged(self, rng: np.random.Generator) -> Room:
        """Return it as on another day, with the chair and a third of all else moved."""
        moves = rng.normal(0, 0.05, len(self.ranges)) * (self.ranges > 0.25)
        ranges = self.ranges + moves * (rng.random(len(moves)) < 1 / 3)
        return replace(self, ranges=ranges, chair_depth=self.chair_depth + rng.normal(0, 0.15))
