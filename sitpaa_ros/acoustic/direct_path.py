"""Cuts a stream into chirps, and refers each to the sound that went straight to the microphone.

A sound card's delay is unknown, jumps and drifts, and its gain moves. The direct path suffers all
of that too, so dividing it out of every chirp leaves only the scene.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic.chirp import SPEED_OF_SOUND, Chirp
from sitpaa_ros.geometry import Array

_REALIGN_PERIOD = 0.1  # s
_PROMINENCE = 30.0  # of the direct path's power over the median around it; noise reaches about 10
_LOYALTY = 3.0  # how much stronger another peak must be to be taken for the direct path
_STEADY_CELLS = 1.0  # how far the direct path may move between chirps, in resolution cells,
_STEADY_SPEED = 1.0  # and in m/s, for a speaker apart from the microphone


class Chirps(NamedTuple):
    """Consecutive chirps, one in each row."""

    t: Array  # s, of the chirp's last sample
    heard: Array  # whether the direct path stood out, where it was a chirp ago
    level: Array  # the direct path's amplitude, as a share of full scale
    slip: Array  # s by which the direct path came later than one period after the last
    responses: Array  # the scene's frequency response, with the direct path at delay 0 and gain 1
    frames: Array  # the samples
    referral: Array  # the factors that took the delay and gain out of `responses`


class Peaks(NamedTuple):
    """The direct path of each chirp."""

    delay: Array  # in periods, from -0.5 to 0.5
    prominent: Array
    gain: Array
    referral: Array


class PeakFinder:
    """Finds the direct path in frequency responses, to a small part of a sample."""

    def __init__(self, chirp: Chirp, rate: int) -> None:
        bins = len(chirp.spectrum(rate))
        self._window, self._lags = band_window(bins), lag_count(bins)
        cell = self._lags / bins
        lags = np.fft.fftfreq(self._lags, 1 / self._lags)
        self._loyalty = 1 + (_LOYALTY - 1) * np.exp(-((lags / cell) ** 2))
        self._lobe = np.arange(-round(cell), round(cell) + 1)
        reach = round(self._lags * chirp.duration / chirp.period / 2)
        self._surroundings = np.arange(-reach, reach, max(1, len(self._lobe) // 4))

    def __call__(self, raw: Array) -> Peaks:
        power = np.abs(np.fft.ifft(raw * self._window, self._lags)) ** 2 + 1e-40
        rows = np.arange(len(raw))[:, None]

        def around(lags: Array, offsets: Array) -> Array:
            return power[rows, (lags[:, None] + offsets) % self._lags]

        peak = (power * self._loyalty).argmax(axis=1)
        peak += self._lobe[around(peak, self._lobe).argmax(axis=1)]
        before, top, after = np.log(around(peak, np.array([-1, 0, 1]))).T
        floor = np.sort(around(peak, self._surroundings))[:, len(self._surroundings) // 2]
        delay = _wrapped((peak + vertex(before, top, after)) / self._lags)

        referral = np.exp(2j * np.pi * np.outer(delay, np.arange(raw.shape[1])))
        gain = (raw * referral * self._window).sum(axis=1)
        referral /= np.where(gain == 0, 1, gain)[:, None]
        return Peaks(delay, np.exp(top) > _PROMINENCE * floor, gain, referral)


class DirectPathTracker:
    """Its results do not depend on how the stream is cut into blocks."""

    def __init__(self, chirp: Chirp, rate: int) -> None:
        chirp.check_rate(rate)
        self._rate, self._length, self._bins = rate, chirp.length(rate), chirp.bins(rate)
        self._inverse = 1 / chirp.spectrum(rate)
        self._find_peaks = PeakFinder(chirp, rate)
        self._batch = max(1, round(_REALIGN_PERIOD / chirp.period))
        # In periods, of which a resolution cell is one over the number of bins.
        self._steady = _STEADY_CELLS / len(self._inverse) + _STEADY_SPEED / SPEED_OF_SOUND

        self._samples = np.zeros(0)
        self._cursor = 0  # where the next frame starts; a realignment moves it either way
        self._until_realignment = self._batch
        self._last_delay = np.nan

    def step(self, t: float, samples: Array) -> Iterator[Chirps]:
        """Take band-passed samples, of which the first was heard at `t`."""
        spent = max(0, self._cursor - self._length)
        self._samples = np.concatenate([self._samples[spent:], samples])
        self._cursor -= spent
        first_new = len(self._samples) - len(samples)
        while (whole := (len(self._samples) - self._cursor) // self._length) > 0:
            count = min(whole, self._until_realignment)
            start, self._cursor = self._cursor, self._cursor + count * self._length
            last_samples = start + self._length * np.arange(1, count + 1) - 1
            frames = self._samples[start : self._cursor].reshape(count, -1)
            chirps = self._measure(t + (last_samples - first_new) / self._rate, frames)
            self._until_realignment -= count
            if not self._until_realignment:
                self._realign()
            yield chirps

    def _measure(self, t: Array, frames: Array) -> Chirps:
        raw = np.fft.rfft(frames)[:, self._bins] * self._inverse
        delay, prominent, gain, referral = self._find_peaks(raw)
        delays = np.concatenate([[self._last_delay], np.where(prominent, delay, np.nan)])
        self._last_delay = delays[-1]
        slip = _wrapped(np.diff(delays))
        heard = np.abs(slip) < self._steady
        slip *= self._length / self._rate
        return Chirps(t, heard, np.abs(gain), slip, raw * referral, frames, referral)

    def _realign(self) -> None:
        """Start frames where chirps start: what drifts or moves is then cut at the band's edge."""
        self._until_realignment = self._batch
        if np.isfinite(self._last_delay):
            shift = round(self._last_delay * self._length)
            self._cursor += shift
            self._last_delay -= shift / self._length


def band_window(bins: int) -> Array:
    """Return the Hann weights, with a sum of 1, that keep a peak's side lobes low."""
    window = np.hanning(bins)
    return window / window.sum()


def lag_count(bins: int) -> int:
    """Return the size of a transform that samples each resolution cell six times or more."""
    return 1 << (6 * bins).bit_length()


def vertex(before: Array, top: Array, after: Array) -> Array:
    """Return where a parabola through three values peaks, in steps from the middle one."""
    return np.clip((after - before) / np.maximum(2 * (2 * top - before - after), 1e-12), -1, 1)


def _wrapped(periods: Array) -> Array:
    return (periods + 0.5) % 1 - 0.5
