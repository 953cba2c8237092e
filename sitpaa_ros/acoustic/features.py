"""The default method's features. Most are taken from echoes that move, and need no empty scene.

Even a person who sits still breathes and sways by a good part of the 17 mm wavelength.
"""

import numpy as np

from sitpaa_ros.acoustic import profiles
from sitpaa_ros.acoustic.profiles import BINS, CHIRP_RATE, DOPPLER_BINS, HOP, LAGS, power
from sitpaa_ros.geometry import Array

ACTION_STEPS = profiles.LONGEST_MOVEMENT // HOP

_POOLED = 5  # chirps
_SLOW_BINS = 256
_BAND_EDGES = (0.2, 0.45, 0.9, 1.8, 4.0)  # Hz
_BAND = np.digitize(np.abs(np.fft.fftfreq(_SLOW_BINS, _POOLED / CHIRP_RATE)), _BAND_EDGES)
_TO_BANDS = (np.arange(len(_BAND_EDGES) + 1)[:, None] == _BAND).astype(np.float32)
_TO_SHARP_PROFILE = profiles.range_transform(np.kaiser(BINS, 1.5))
_STEERING = profiles.range_transform(np.ones(BINS))
_PARTNERS = (np.arange(LAGS) + np.array([[2], [4], [8]])) % LAGS  # whose motion is compared
_SPEED_EDGES = (-11.5, -7.5, -5.5, -3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5, 5.5, 7.5, 11.5)
_TO_SPEEDS = np.digitize(DOPPLER_BINS, _SPEED_EDGES) == np.arange(len(_SPEED_EDGES) + 1)[:, None]
_ACTION_LAGS = slice(4, 68)  # 0.09 to 1.44 m
_DYNAMIC_RANGE = 1e-4
_LOUD_BODY = 10 ** (-22 / 10)  # of the direct path
_TINY = 1e-16

NO_APPROACH = np.zeros((len(_TO_SPEEDS), LAGS), np.float32)


def stillness_features(responses: Array) -> Array:
    """Return channels x LAGS for a stretch of stillness."""
    pooled = responses[len(responses) % _POOLED :].reshape(-1, _POOLED, BINS).mean(axis=1)
    moving = pooled - pooled.mean(axis=0)
    echoes, sharp = moving @ profiles.TO_PROFILE, moving @ _TO_SHARP_PROFILE
    peak = power(echoes).mean(axis=0).max() + _TINY
    noise = profiles.noise_power(responses) / _POOLED + _TINY

    taper = np.sqrt(np.hanning(len(echoes) + 2)[1:-1, None])
    spectra = power(np.fft.fft(echoes * taper, _SLOW_BINS, axis=0)) / (_SLOW_BINS * len(echoes))
    strengths = [
        *(_TO_BANDS @ spectra),
        power(echoes).mean(axis=0),
        power(sharp).mean(axis=0),
        power(np.diff(sharp, axis=0)).mean(axis=0),
        _capon(moving, noise + _DYNAMIC_RANGE * peak),
    ]
    overall = [
        np.log10(peak) / 2 + 2,
        np.log10(noise / peak) / 2 + 1,
        len(responses) / profiles.LONGEST_STILLNESS,
    ]
    channels = [
        _decades(np.array(strengths) / peak),
        _kinship(np.diff(echoes, axis=0)),
        np.outer(overall, np.ones(LAGS)),
    ]
    return np.concatenate(channels, dtype=np.float32)


def static_features(responses: Array) -> Array:
    """Return rows x 2 x LAGS: each response's profile, with low side lobes and sharp."""
    echoes = np.stack([responses @ profiles.TO_PROFILE, responses @ _TO_SHARP_PROFILE], axis=1)
    return _decades(power(echoes) / _LOUD_BODY)


def action_features(responses: Array) -> Array:
    """Return speeds x ranges x ACTION_STEPS for a movement, with zeros after its end."""
    maps = profiles.undifferenced(profiles.change_maps(responses))[:, _ACTION_LAGS]
    maps = (maps[:, ::2] + maps[:, 1::2]) @ _TO_SPEEDS.T
    return padded(_decades(maps / (maps.max() + _TINY)).T)


def approach_features(responses: Array) -> Array:
    """Return speeds x LAGS: for how many seconds a movement had each speed at each range."""
    maps = profiles.undifferenced(profiles.change_maps(responses))
    maps = np.maximum(maps - 4 * profiles.mean_of_noise(maps), 0) @ _TO_SPEEDS.T
    # Against the strongest at its own range, a head counts as much as a hand that is much nearer.
    scale = maps.max(axis=2, keepdims=True) + _DYNAMIC_RANGE * maps.max() + _TINY
    return ((maps / scale).sum(axis=0).T * HOP / CHIRP_RATE).astype(np.float32)


def padded(steps: Array) -> Array:
    """Fill the last axis up to ACTION_STEPS."""
    whole = np.zeros((*steps.shape[:-1], ACTION_STEPS), np.float32)
    whole[..., : steps.shape[-1]] = steps
    return whole


def _decades(shares: Array) -> Array:
    """Map shares of the peak to a logarithmic scale from 0 to 2."""
    return np.log10(shares / _DYNAMIC_RANGE + 1) / 2


def _capon(moving: Array, loading: float) -> Array:
    """Return the minimum-variance profile, which parts echoes that move independently."""
    covariance = (moving.conj().T @ moving).astype(complex) / len(moving)
    solved = np.linalg.solve(covariance + BINS * loading * np.eye(BINS), _STEERING)
    return 1 / (BINS**2 * (_STEERING.conj() * solved).sum(axis=0).real)


def _kinship(changes: Array) -> Array:
    """Return how far each range moves as one with ranges behind it, and with the strongest."""
    strongest = power(changes).sum(axis=0).argmax()
    partners = np.vstack([_PARTNERS, np.full(LAGS, strongest)])
    turning = (changes[1:] * changes[:-1].conj()).imag  # its sign is the direction of travel
    coherence, agreement = (
        _correlations(series)[np.arange(LAGS), partners] for series in (changes, np.cbrt(turning))
    )
    return np.vstack([np.abs(coherence), agreement])


def _correlations(series: Array) -> Array:
    unit = series / (np.linalg.norm(series, axis=0) + _TINY)
    return unit.conj().T @ unit
