"""What a sitter does over time: stances, the moves between them, sway and breath."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.acoustic.labels import LEANS, POSTURES
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic import skeleton as channel
from sitpaa_ros.sim.acoustic.draw import wander
from sitpaa_ros.sim.acoustic.echoes import body_response
from sitpaa_ros.sim.acoustic.scene import Scene

GESTURES = ("reach", "touch_face", "tilt", "turn")  # made either way round
OTHER_MOVEMENTS = (*GESTURES, "stand_up", "sit_down")
_SWAYING = {
    channel.BACK_PITCH: 0.7,
    channel.CHEST_PITCH: 1.0,
    channel.HEAD_PITCH: 3.0,
    channel.ROLL: 0.7,
    channel.TWIST: 1.5,
}
_HANDS = slice(channel.WRISTS[0].start, channel.WRISTS[1].stop)


class Performance:
    def __init__(self, scene: Scene, stance: Array, rng: np.random.Generator) -> None:
        self.scene = scene
        self.last = stance  # in which the last move ends
        self.typing = 0.0  # m by which the hands jitter
        self._first = stance
        self._moves: list[tuple[float, Array, Array]] = []  # start, seconds and change
        self._rng = rng
        self._seed = int(rng.integers(1 << 31))

    def move(self, start: float, stance: Array, seconds: float | None = None) -> float:
        """Go to a stance, and return when it is reached. Not every joint arrives at once."""
        seconds = seconds or self.scene.sitter.tempo * self._rng.uniform(0.8, 1.2)
        each = seconds * self._rng.uniform(0.85, 1.0, channel.CHANNELS)
        self._moves.append((start, each, stance - self.last))
        self.last = stance
        return start + seconds

    def forget(self, t: float) -> None:
        """Fold in the moves that ended before `t`, so that an endless performance stays cheap."""
        while self._moves and self._moves[0][0] + self._moves[0][1].max() < t:
            self._first = self._first + self._moves.pop(0)[2]

    def responses(self, t: Array) -> Array:
        """Return the echoes of the body alone."""
        return body_response(self.scene, self.joints(t), self.breath(t))

    def joints(self, t: Array) -> Array:
        sitter = self.scene.sitter
        stances = np.tile(self._first, (len(t), 1))
        for start, seconds, change in self._moves:
            done = np.clip((t[:, None] - start) / seconds, 0, 1)
            stances += change * done**3 * (10 - 15 * done + 6 * done**2)  # least jerk
        sway = wander(t, self._seed, len(_SWAYING), (0.05, 1.2)) * list(_SWAYING.values())
        stances[:, list(_SWAYING)] += sitter.sway * sway
        stances[:, channel.CHEST_PITCH] -= sitter.breath_depths[1] * self.breath(t)
        if self.typing:
            stances[:, _HANDS] += self.typing * wander(t, self._seed + 1, 6, (1.0, 5.0))
        return channel.joints_of(stances, sitter.height, sitter.seat)

    def breath(self, t: Array) -> Array:
        """Return how full the lungs are, from about -1 to 1."""
        lag, depth = wander(t, self._seed + 2, 2, (0.02, 0.1)).T
        phase = 2 * np.pi * self.scene.sitter.breath_rate * t + self._seed % 628 + lag
        return (np.sin(phase) - 0.2 * np.cos(2 * phase)) * np.exp(0.2 * depth)


def before_and_after(scene: Scene, movement: str, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the stances between which an action, or one of OTHER_MOVEMENTS, goes."""
    if movement in LEANS:
        postures = [("upright", "leaning_forward"), ("leaning_back", "upright")][rng.integers(2)]
        before, after = (scene.stance(posture, rng) for posture in postures)
        after[channel.SPLAY :] = before[channel.SPLAY :]  # the hands stay
        before[channel.X] = after[channel.X]
    else:
        before = scene.stance(rng.choice(POSTURES[:3], p=[0.6, 0.2, 0.2]), rng)
        after = before + change_of(movement, rng)
    backwards = movement in ("lean_back", "raise_head", "sit_down")
    if movement in GESTURES:
        backwards = rng.random() < 0.5
    return (after, before) if backwards else (before, after)


def standing(stance: Array, rng: np.random.Generator) -> Array:
    return stance + change_of("stand_up", rng)


def change_of(movement: str, rng: np.random.Generator) -> Array:
    """Return what a nod, a gesture or standing up adds to a stance."""
    change, hand, sign = np.zeros(channel.CHANNELS), rng.integers(2), rng.choice([-1, 1])
    if movement in ("hang_head", "raise_head"):
        change[[channel.CHEST_PITCH, channel.HEAD_PITCH]] = np.radians(
            rng.uniform([0, 25], [5, 50])
        )
    elif movement == "reach":
        change[channel.WRISTS[hand]] = rng.uniform([0.0, -0.25, 0.05], [0.2, 0.25, 0.25])
    elif movement == "touch_face":
        change[channel.AT_HEAD[hand]] = 1.0
    elif movement == "tilt":
        change[channel.ROLL] = sign * rng.uniform(0.12, 0.3)
    elif movement == "turn":
        change[channel.TWIST] = sign * rng.uniform(0.3, 0.8)
    else:
        change[[channel.RISE, channel.X]] = 1.0, rng.uniform(-0.3, 0.0)
        change[_HANDS] = [-0.2, 0.1, 0.15, -0.2, -0.1, 0.15]
    return change
