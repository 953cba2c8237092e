"""The range of the first echo, from any chirp and with no calibration."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sitpaa_ros.acoustic.chirp import SPEED_OF_SOUND, Chirp
from sitpaa_ros.acoustic.direct_path import Chirps, band_window, lag_count, vertex
from sitpaa_ros.geometry import Array

BLIND_ZONE = 0.3  # m, in which the speaker still rings
MAX_RANGE = 3.5  # m, if the period allows it
PROFILE_STEP = 0.04  # m, between the values of a coarse profile, which starts at 0
_PROFILE_VALUES = 40
_AVERAGED = 0.04  # s
_BLUR = 0.026  # m; it merges the glints of one hand or chest
_DEPTH = 0.1  # m; a stronger peak this close behind is the same object
_WEAKEST = 10 ** (-50 / 10)  # of the direct path
_WEAKEST_SHARE = 10 ** (-18 / 10)  # of the strongest echo
_ABOVE_NOISE = 12.0  # times the lower quartile of the profile
_ABOVE_DIP = 1.6  # times the lowest power just before the peak
_EDGE = 0.2  # of a sweep, at each end


class Echo(NamedTuple):
    t: float  # s
    range: float | None  # m
    power: Array | None  # over range, relative to the direct path; None if no chirp was heard
    step: float  # m, between the values of `power`

    def coarse_profile(self) -> list[int] | None:
        """Return the power in dB, at every `PROFILE_STEP`."""
        if self.power is None:
            return None
        lags = np.arange(_PROFILE_VALUES) * PROFILE_STEP / self.step
        decibels = 10 * np.log10(np.interp(lags, np.arange(len(self.power)), self.power))
        return [round(value) for value in decibels]


class Ranger:
    def __init__(self, chirp: Chirp, rate: int) -> None:
        self._bins = chirp.bins(rate)
        self._window = band_window(self._bins.stop - self._bins.start)
        self._lags = lag_count(len(self._window))
        self._step = SPEED_OF_SOUND / 2 * chirp.length(rate) / rate / self._lags
        # The end of the period is the near side of the next direct path.
        skirt = 2 * SPEED_OF_SOUND / chirp.bandwidth
        self._size = round(min(MAX_RANGE, self._lags * self._step - skirt) / self._step)
        self._first = int(np.ceil(BLIND_ZONE / self._step))
        self._depth = round(_DEPTH / self._step)
        cycles_per_metre = np.fft.rfftfreq(self._lags, self._step)
        self._blur = np.exp(-2 * (np.pi * _BLUR * cycles_per_metre) ** 2)
        self._edge_mask, self._edgeless_filter = _edgeless_receiver(chirp, rate)
        self._earlier = np.zeros((max(1, round(_AVERAGED / chirp.period)) - 1, self._size))

    def step(self, chirps: Chirps) -> list[Echo]:
        power = np.concatenate([self._earlier, self._power(chirps) * chirps.heard[:, None]])
        averaged = len(self._earlier) + 1
        self._earlier = power[len(chirps.t) :]
        power = sliding_window_view(power, averaged, axis=0).sum(axis=2)
        power = np.maximum(power / np.maximum(power[:, :1], 1e-12), 1e-12)
        rows = zip(chirps.t.tolist(), chirps.heard, self._first_peaks(power), power, strict=True)
        return [
            Echo(t, distance, row, self._step) if heard else Echo(t, None, None, self._step)
            for t, heard, distance, row in rows
        ]

    def _power(self, chirps: Chirps) -> Array:
        """Compress each chirp twice, and believe only what both results show.

        The first is exact for a plain sweep, but finds ghosts at -36 dB in one that was played
        with fades. The second ignores the sweep's ends, so it has no ghosts, but is less sharp.
        """
        edgeless = np.fft.rfft(chirps.frames * self._edge_mask)[:, self._bins]
        spectra = (
            chirps.responses * self._window,
            edgeless * self._edgeless_filter * chirps.referral,
        )
        exact, veto = np.abs(np.fft.ifft(spectra, self._lags)) ** 2
        power = np.minimum(exact, veto) * self._lags**2
        return np.fft.irfft(np.fft.rfft(power) * self._blur)[:, : self._size]

    def _first_peaks(self, power: Array) -> list[float | None]:
        first, depth = self._first, self._depth
        beyond = power[:, first:-1]
        if not beyond.size:
            return [None] * len(power)
        padded = np.pad(power, ((0, 0), (0, depth)), "edge")
        stretches = sliding_window_view(padded, depth + 1, axis=1)
        noise = np.sort(beyond)[:, beyond.shape[1] // 4]
        threshold = np.maximum(_ABOVE_NOISE * noise, _WEAKEST)[:, None]
        peaks = (beyond > threshold) & (beyond > power[:, first - 1 : -2])
        peaks &= beyond >= power[:, first + 1 :]
        peaks &= beyond > _WEAKEST_SHARE * (beyond * peaks).max(axis=1, keepdims=True)

        rows, lags = np.nonzero(peaks)
        lags += first
        top = power[rows, lags]
        distinct = top > _ABOVE_DIP * stretches[rows, lags - depth].min(axis=1)
        distinct &= top >= stretches[rows, lags].max(axis=1)
        distances = (lags + vertex(power[rows, lags - 1], top, power[rows, lags + 1])) * self._step
        farthest_first = zip(rows[distinct][::-1], distances[distinct][::-1].tolist(), strict=True)
        nearest = dict(farthest_first)
        return [nearest.get(row) for row in range(len(power))]


def _edgeless_receiver(chirp: Chirp, rate: int) -> tuple[Array, Array]:
    """Return a mask that mutes a frame around the sweep's ends, and a matched filter."""
    t = np.arange(chirp.length(rate)) / rate
    to_edge = np.min([t, np.abs(t - chirp.duration), chirp.period - t], axis=0)
    mask = np.sin(np.pi / 2 * np.minimum(to_edge / (_EDGE * chirp.duration), 1)) ** 2
    sweep = chirp.sweep(rate).real
    faded = sweep * np.sin(np.pi * t / chirp.duration) ** 2
    matched = np.fft.rfft(faded)[chirp.bins(rate)].conj()
    return mask, matched / abs(np.fft.rfft(sweep * mask)[chirp.bins(rate)] @ matched)
