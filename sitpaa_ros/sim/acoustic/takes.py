"""Short recordings of one posture or one movement, for training and benchmarks."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.profiles import CHIRP_RATE
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic import skeleton as channel
from sitpaa_ros.sim.acoustic.echoes import room_response
from sitpaa_ros.sim.acoustic.microphone import Microphone
from sitpaa_ros.sim.acoustic.performance import Performance, before_and_after, standing
from sitpaa_ros.sim.acoustic.scene import Scene
from sitpaa_ros.sim.acoustic.sitting import Sitting

_AFTER_MOVEMENT = 1.0  # s
_FAR = 1.05, 3.0  # m
_ASIDE = 55, 90  # degrees


class Take(NamedTuple):
    scene: Scene
    responses: Array

    def sound(self, rng: np.random.Generator) -> Array:
        return Microphone(self.scene.device, rng).samples(self.responses)

    def referred(self, rng: np.random.Generator) -> Array:
        return Microphone(self.scene.device, rng).referred(self.responses)


def empty(scene: Scene, seconds: float, rng: np.random.Generator) -> Take:
    return Take(scene, room_response(scene, _times(seconds), int(rng.integers(1 << 31))))


def calibration(scene: Scene, rng: np.random.Generator) -> Array:
    """Return the mean response of the empty scene, with the chair not quite where it is sat on."""
    return empty(scene.reseated(rng), 1.0, rng).referred(rng).mean(axis=0)


def posture(scene: Scene, name: str, seconds: float, rng: np.random.Generator) -> Take:
    return Take(scene, Sitting(scene, rng, name).stay(seconds).responses)


def movement(scene: Scene, name: str, lead: float, rng: np.random.Generator) -> Take:
    """The person sits still for `lead` seconds first."""
    before, after = before_and_after(scene, name, rng)
    performance = Performance(scene, before, rng)
    return _take(performance, performance.move(lead, after) + _AFTER_MOVEMENT, rng)


def absence(scene: Scene, reason: str, seconds: float, rng: np.random.Generator) -> Take:
    """A scene in which the chain should name no posture, for one of `labels.PRESENCES`."""
    if reason == labels.NOBODY:
        return empty(scene, seconds, rng)
    if reason == labels.NOT_SEATED:
        return _on_foot(scene, seconds, rng)
    if reason == labels.FAR:
        scene = replace(scene, distance=float(np.exp(rng.uniform(*np.log(_FAR)))))
    else:
        scene = replace(scene, angle=rng.choice([-1, 1]) * np.radians(rng.uniform(*_ASIDE)))
    return posture(scene, rng.choice(scene.postures), seconds, rng)


def _on_foot(scene: Scene, seconds: float, rng: np.random.Generator) -> Take:
    """Someone stands at the desk, or moves about in front of it."""
    stance = standing(scene.stance("upright", rng), rng)
    performance, t = Performance(scene, stance, rng), rng.choice([-0.5, seconds])
    while t < seconds:
        stance = stance.copy()
        stance[[channel.X, channel.Y]] = rng.uniform([-1.0, -0.8], [0.0, 0.8])
        t = performance.move(t, stance)
    return _take(performance, seconds, rng)


def _take(performance: Performance, seconds: float, rng: np.random.Generator) -> Take:
    scene, t = performance.scene, _times(seconds)
    room = room_response(scene, t, int(rng.integers(1 << 31)), occupied=1.0)
    return Take(scene, performance.responses(t) + room)


def _times(seconds: float) -> Array:
    return np.arange(round(seconds * CHIRP_RATE)) / CHIRP_RATE
