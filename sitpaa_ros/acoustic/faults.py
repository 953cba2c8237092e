"""Tells a bad speaker or microphone from an empty chair. Sound systems raise no flag for these."""

from __future__ import annotations

import math
from collections import deque
from statistics import median
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.direct_path import Chirps
from sitpaa_ros.acoustic.profiles import BINS, noise_power, power

MUTED = "the microphone is silent: unmute it"
NO_CHIRP = "the chirp is not heard: the speaker is muted, or a device cannot carry 18 to 22 kHz"
BAND_LIMITED = "the top of the band is missing: set the sound system to 48 kHz, with no filters"
NO_ROOM = "the input has no noise, so it is no microphone: is it the speaker's monitor?"
TOO_NOISY = "the chirp is too weak for the noise: raise the volume"
LEVEL_CHANGED = "the chirp's level changed suddenly: waiting to see that the device is steady"

_REMEMBERED = 5  # hops, of which most must agree
_SILENCE = 1e-7  # of full scale
_MOST_TILT = 10 ** (-25 / 10)  # of the band's top quarter, against its bottom quarter
_NOISE_LIMITS = 10 ** (-115 / 10), 10 ** (-38 / 10)  # in a range cell, of the direct path
_LEVEL_STEP = 10 ** (10 / 20)  # within a second
_PROBATION = 5.0  # s
_JUMP = 1.5 / RATE  # s; drift is a hundred times slower
_DRIFT_MEMORY = 0.98  # from hop to hop


class _Hop(NamedTuple):
    level: float
    tilt: float
    noise: float


class DeviceWatch:
    """Takes HOP chirps at a time."""

    def __init__(self) -> None:
        self.fault: str | None = None
        self.level = 0.0  # of the direct path, as a share of full scale
        self.noise = 0.0  # in a range cell, relative to the direct path
        self.drift = 0.0  # of the microphone's clock against the speaker's
        self.jumps = 0  # of the delay; each means that samples were lost or inserted
        self._heard: deque[bool] = deque(maxlen=_REMEMBERED)
        self._hops: deque[_Hop] = deque(maxlen=3 * _REMEMBERED)
        self._steady_from = -np.inf

    @property
    def level_db(self) -> float:
        return 20 * math.log10(self.level + 1e-10)

    @property
    def noise_db(self) -> float:
        return 10 * math.log10(self.noise + 1e-20)

    def step(self, chirps: Chirps) -> None:
        self._heard.append(bool(chirps.heard.mean() > 0.5))
        if self._heard[-1]:
            self._measure(chirps)
        if 2 * sum(self._heard) <= len(self._heard):
            self.fault = MUTED if np.median(chirps.level) < _SILENCE else NO_CHIRP
        else:
            self.fault = self._judge(float(chirps.t[-1]))

    def _measure(self, chirps: Chirps) -> None:
        responses = chirps.responses[chirps.heard]
        spectrum = power(responses).mean(axis=0)
        tilt = spectrum[-BINS // 4 :].mean() / spectrum[: BINS // 4].mean()
        steady = np.abs(chirps.slip) < _JUMP
        self.jumps += bool(self._hops) and not steady.all()
        if steady.any():
            drift = float(chirps.slip[steady].mean()) / SITPAA_CHIRP.period
            self.drift += (1 - _DRIFT_MEMORY) * (drift - self.drift)
        self._hops.append(_Hop(float(np.median(chirps.level)), tilt, noise_power(responses)))

    def _judge(self, t: float) -> str | None:
        hops = list(self._hops)
        self.level, tilt, self.noise = map(median, zip(*hops[-_REMEMBERED:], strict=True))
        before = median(hop.level for hop in hops[:_REMEMBERED])
        if not 1 / _LEVEL_STEP < self.level / before < _LEVEL_STEP:
            self._steady_from = t + _PROBATION
        if tilt < _MOST_TILT:
            return BAND_LIMITED
        if self.noise < _NOISE_LIMITS[0]:
            return NO_ROOM
        if self.noise > _NOISE_LIMITS[1]:
            return TOO_NOISY
        return LEVEL_CHANGED if t < self._steady_from else None
