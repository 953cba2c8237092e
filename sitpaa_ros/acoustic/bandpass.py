"""The filter between the microphone and everything else. It is what keeps speech out."""

import numpy as np

from sitpaa_ros.acoustic.chirp import Chirp
from sitpaa_ros.geometry import Array

_TRANSITION = 1800.0  # Hz, from each edge of the band to the full attenuation
_ATTENUATION = 100.0  # dB


class BandPass:
    """A linear-phase filter for a stream, so filtering twice only delays the band."""

    def __init__(self, chirp: Chirp, rate: int) -> None:
        # Kaiser's design formulas; importing scipy.signal for them would double the start-up.
        half = int((_ATTENUATION - 8) * rate / (2.285 * 4 * np.pi * _TRANSITION)) + 1
        offsets = np.arange(-half, half + 1)
        low = max(2 * chirp.band[0] - _TRANSITION, 0.0) / rate
        high = min((2 * chirp.band[1] + _TRANSITION) / rate, 1.0)
        ideal = high * np.sinc(high * offsets) - low * np.sinc(low * offsets)
        self._taps = ideal * np.kaiser(len(offsets), 0.1102 * (_ATTENUATION - 8.7))
        self._tail = np.zeros(2 * half)

    def __call__(self, samples: Array) -> Array:
        """Return as many samples as were given, in single precision."""
        if not len(samples):
            return np.zeros(0, np.float32)
        joined = np.concatenate([self._tail, samples])
        self._tail = joined[len(samples) :]
        return np.convolve(joined, self._taps, "valid").astype(np.float32)
