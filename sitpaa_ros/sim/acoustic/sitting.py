"""A sitting: one person goes from posture to posture, and fidgets in between."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic.profiles import CHIRP_RATE, HOP
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic import skeleton as channel
from sitpaa_ros.sim.acoustic.echoes import room_response
from sitpaa_ros.sim.acoustic.performance import GESTURES, Performance, change_of
from sitpaa_ros.sim.acoustic.scene import Scene

_TYPING_SHARE = 0.2  # of the postures that leave the hands free
_SLUMP_SHARE = 0.06  # of the changes of posture, which are too slow to be heard as a movement
_SLUMP = 5.0, 9.0  # s
_CHAIR_TRAVEL = 0.08  # m


class Spell(NamedTuple):
    """A movement, and the stillness after it."""

    posture: str  # in which it ends
    moving: int  # chirps
    responses: Array


class Sitting:
    def __init__(self, scene: Scene, rng: np.random.Generator, posture: str | None = None) -> None:
        self.posture = posture or str(rng.choice(scene.postures))
        self._scene, self._rng = scene, rng
        self._performance = Performance(scene, scene.stance(self.posture, rng), rng)
        self._seed, self._chirps = int(rng.integers(1 << 31)), 0
        self._chair = np.zeros(channel.CHANNELS)

    def stay(self, seconds: float) -> Spell:
        return self._spell(self._t, seconds)

    def change(self, seconds: float, posture: str | None = None) -> Spell:
        """Take that posture, or without one any other in any way, and hold it for `seconds`."""
        others = [name for name in self._scene.postures if name != self.posture]
        slumps = not posture and self._rng.random() < _SLUMP_SHARE
        self.posture = posture or str(self._rng.choice(others))
        stance = self._scene.stance(self.posture, self._rng) + self._chair
        duration = self._rng.uniform(*_SLUMP) if slumps else None
        return self._spell(self._performance.move(self._t, stance, duration), seconds)

    def fidget(self, seconds: float) -> Spell:
        """Move the chair, or make a gesture and undo it; then hold still for `seconds`."""
        rng, stance = self._rng, self._performance.last
        if rng.random() < 0.3:
            chair = np.zeros(channel.CHANNELS)
            chair[[channel.X, channel.Y]] = rng.uniform([-_CHAIR_TRAVEL, -0.05], [0.02, 0.05])
            stance, self._chair = stance - self._chair + chair, chair
            return self._spell(self._performance.move(self._t, stance), seconds)
        away = stance + change_of(rng.choice([*GESTURES, "hang_head"]), rng)
        away[list(channel.AT_HEAD)] %= 2  # a hand that is at the head comes down
        there = self._performance.move(self._t, away, rng.uniform(0.6, 1.3))
        return self._spell(self._performance.move(there, stance, rng.uniform(0.6, 1.3)), seconds)

    @property
    def _t(self) -> float:
        return self._chirps / CHIRP_RATE

    def _spell(self, at_rest: float, seconds: float) -> Spell:
        performance, rng = self._performance, self._rng
        types = self.posture in ("upright", "leaning_forward") and rng.random() < _TYPING_SHARE
        performance.typing = types * rng.uniform(0.0005, 0.003)
        performance.forget(self._t)
        moving = round((at_rest - self._t) * CHIRP_RATE)
        chirps = round((at_rest - self._t + seconds) * CHIRP_RATE / HOP) * HOP
        t = self._t + np.arange(chirps) / CHIRP_RATE
        self._chirps += chirps
        responses = performance.responses(t) + room_response(self._scene, t, self._seed, 1.0)
        return Spell(self.posture, moving, responses)
