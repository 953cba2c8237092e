"""A person at a desk who does as they are told, in an endless stream."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.acoustic.bandpass import BandPass
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.labels import ACTIONS, POSTURES
from sitpaa_ros.acoustic.profiles import CHIRP_RATE
from sitpaa_ros.geometry import Array
from sitpaa_ros.settings import refuse_unknown
from sitpaa_ros.sim.acoustic import skeleton as channel
from sitpaa_ros.sim.acoustic.draw import Draw
from sitpaa_ros.sim.acoustic.echoes import body_response, room_response
from sitpaa_ros.sim.acoustic.microphone import Microphone
from sitpaa_ros.sim.acoustic.performance import Performance, before_and_after, standing
from sitpaa_ros.sim.acoustic.scene import Scene

ABSENT = "absent"
STATES = (ABSENT, *POSTURES, *ACTIONS)
_AWAY = -3.0  # m
_WALK = 2.5  # s


def typical_scene(seed: int = 0) -> Scene:
    """Return someone whom training never saw, half a metre from a device that faces them."""
    scene = Scene.random(Draw(np.random.default_rng(seed), held_out=True))
    return Scene(scene.sitter, scene.room, scene.device, distance=0.5, angle=0.0, gap=scene.gap)


class Desk:
    """Call `show` to change what the person does, and `sound` to hear it."""

    def __init__(self, state: str = ABSENT, seed: int = 0, scene: Scene | None = None) -> None:
        self.scene, self.state = scene or typical_scene(seed), state
        self._seed, self._rng = seed, np.random.default_rng(seed)
        self._performance = Performance(self.scene, self._stance(state), self._rng)
        self._microphone = Microphone(self.scene.device, self._rng)
        self._band_pass = BandPass(SITPAA_CHIRP, RATE)
        self._chirps = 0
        self._at_rest_from = -np.inf

    @property
    def t(self) -> float:
        """The seconds of sound made so far."""
        return self._chirps / CHIRP_RATE

    def show(self, state: str) -> None:
        """Start to move to one of STATES. An action starts from the present stance."""
        if state == self.state and state not in ACTIONS:
            return
        walks = ABSENT in (state, self.state)
        self._at_rest_from = self._performance.move(self.t, self._stance(state), _WALK * walks)
        self.state = state

    def sound(self, seconds: float) -> Array:
        """Return the next band-passed samples at 48 kHz, in whole chirps."""
        chirps = round(seconds * CHIRP_RATE)
        return self._band_pass(
            self._microphone.samples(self._next(chirps)) if chirps else np.zeros(0)
        )

    def answer(self, played: Array) -> Array:
        """Return what the microphone hears of whole periods, in rows, from the speaker."""
        spectra = np.fft.rfft(played)[:, SITPAA_CHIRP.bins(RATE)]
        return self._microphone.samples(self._next(len(played)), spectra)

    def _next(self, chirps: int) -> Array:
        t = self.t + np.arange(chirps) / CHIRP_RATE
        self._chirps += chirps
        if self.state == ABSENT and t[0] > self._at_rest_from:
            return room_response(self.scene, t, self._seed)
        self._performance.forget(t[0])
        joints = self._performance.joints(t)
        occupied = np.clip(2 + 2 * joints[:, 0, 0], 0, 1)
        body = body_response(self.scene, joints, self._performance.breath(t))
        return body + room_response(self.scene, t, self._seed, occupied)

    def _stance(self, state: str) -> Array:
        refuse_unknown("state", [state], STATES)
        if state in ACTIONS:
            before, after = before_and_after(self.scene, state, self._rng)
            return self._performance.last + after - before
        if state != ABSENT:
            return self.scene.stance(state, self._rng)
        away = standing(self.scene.stance("upright", self._rng), self._rng)
        away[channel.X] = _AWAY
        return away
