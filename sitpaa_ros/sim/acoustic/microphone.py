"""From a scene's responses to what a sound card delivers."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.direct_path import PeakFinder
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic.draw import wander
from sitpaa_ros.sim.acoustic.room import Device

_LENGTH = SITPAA_CHIRP.length(RATE)
_BINS = np.arange(_LENGTH)[SITPAA_CHIRP.bins(RATE)]
_SPECTRUM = SITPAA_CHIRP.spectrum(RATE)
_CLICKS = 0.2  # a second, from keys, cups and consonants


class Microphone:
    """Adds the device's colour, gain control, clock drift, noise and clicks to a stream."""

    def __init__(self, device: Device, rng: np.random.Generator) -> None:
        self._device, self._rng = device, rng
        self._seed = int(rng.integers(1 << 31))
        self._start = rng.random()  # in samples, of the next chirp
        self._amplitude = 10 ** (device.level / 20)
        in_band = self._amplitude**2 / 2 / 10 ** (device.signal_to_noise / 10)
        self._noise = np.sqrt(in_band * RATE / 2 / SITPAA_CHIRP.bandwidth)

    def samples(self, responses: Array, played: Array = _SPECTRUM) -> Array:
        """Return one period, give or take a sample, for each response.

        `played` is the band of what the speaker played, if not the chirp at its usual volume.
        """
        starts = self._start + np.arange(len(responses) + 1) * _LENGTH * (1 + self._device.drift)
        self._start, firsts = starts[-1], np.ceil(starts)
        early = np.exp(2j * np.pi * np.outer((firsts - starts)[:-1], _BINS) / _LENGTH)
        spectra = self._amplitude * self._device.colour * responses * played * early
        periods = SITPAA_CHIRP.synthesised(spectra, RATE)
        periods = np.hstack([periods, periods[:, :1]])
        periods += self._loudness(len(periods)) * self._rng.standard_normal(periods.shape)
        periods *= 10 ** (
            self._device.pumping / 20 * wander(starts[1:] / RATE, self._seed, 1, (0.05, 1))
        )
        return periods[np.arange(_LENGTH + 1) < np.diff(firsts)[:, None]]

    def referred(self, responses: Array) -> Array:
        """Return what `DirectPathTracker` would make of `samples`, several times faster."""
        noise = self._rng.standard_normal((*responses.shape, 2)) @ [1, 1j] * np.sqrt(_LENGTH / 2)
        noise *= self._loudness(len(responses)) / self._amplitude / _SPECTRUM
        raw = self._device.colour * responses + noise
        return (raw * PeakFinder(SITPAA_CHIRP, RATE)(raw).referral).astype(np.complex64)

    def _loudness(self, chirps: int) -> Array:
        clicks = self._rng.random((chirps, 1)) < _CLICKS * SITPAA_CHIRP.period
        return self._noise * 10 ** (clicks * self._rng.uniform(0.5, 1.5, (chirps, 1)))
