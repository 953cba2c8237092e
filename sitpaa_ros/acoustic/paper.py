"""SitPAA's features, as in its sections 3.1, 4.1 and 4.2."""

import numpy as np

from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP, SPEED_OF_SOUND
from sitpaa_ros.acoustic.eemd import eemd
from sitpaa_ros.acoustic.features import padded
from sitpaa_ros.acoustic.profiles import BINS, HOP, power, without_background
from sitpaa_ros.acoustic.splitter import Episodes
from sitpaa_ros.geometry import Array

_SAMPLE = SPEED_OF_SOUND / 2 / RATE  # m of range
_DELAYS = np.arange(86, 400)  # samples; the paper ignores the first 86
_THINNED = 6  # delays to a range bin of the time-range diagram
# Front surface of chest, abdomen, arms, shoulders, neck and head, in percent of the whole body's.
_AREAS = np.array([9.0, 9.0, 9.0, 3.0, 1.0, 3.5])
_CENTRES = (np.cumsum(_AREAS) - _AREAS / 2) / _AREAS.sum()
_BODY_DEPTH = 0.6  # m behind the first peak
_PEAK_SHARE = 0.1  # of the strongest echo, for the first peak and for an action's bounds
_TRIALS = 6  # the paper's m
_FAST_MODES = 4  # above about 2 Hz, or 2 cm/s; the slower ones are breathing and sway


def dechirped(frames: Array) -> Array:
    """Mix frames with the sweep in I and Q (equations 7 to 9), and return their range profiles.

    Keeping only the beat frequencies of `_DELAYS` is the low-pass filter.
    """
    mixed = frames * SITPAA_CHIRP.sweep(RATE).conj()
    t = np.arange(frames.shape[-1]) / RATE
    beats = SITPAA_CHIRP.bandwidth / SITPAA_CHIRP.duration * _DELAYS / RATE
    return mixed * np.hamming(len(t)) @ np.exp(2j * np.pi * np.outer(t, beats))


def _dechirp_matrix() -> Array:
    """Dechirping is linear in a response's real and imaginary parts, so do it once for each."""
    units = np.kron(np.eye(BINS), [[1], [1j]]) * SITPAA_CHIRP.spectrum(RATE)
    return dechirped(SITPAA_CHIRP.synthesised(units, RATE)).astype(np.complex64)


_DECHIRP = _dechirp_matrix()


def posture_features(episodes: Episodes, empty_scene: Array) -> Array:
    """Return the six distances d_i - d_0, as 1 x 6.

    The paper takes any one frame. The mean of ten a second is kinder to it.
    """
    responses = without_background(episodes[-1].responses[::HOP], empty_scene)
    energy = power(_profiles(responses)).mean(axis=0)
    return _body_parts(energy, _DELAYS * _SAMPLE)[None].astype(np.float32)


def action_features(responses: Array) -> Array:
    """Return the strongest, nearest and farthest range and the six distances, as 9 x steps."""
    echoes = _profiles(np.diff(responses, axis=0))[:, ::_THINNED]
    echoes = echoes / max(np.abs(echoes).max(), 1e-12)
    noise = np.random.default_rng(0).standard_normal((_TRIALS, len(echoes)))
    energy = np.array(
        [_fast(cell.real, noise) ** 2 + _fast(cell.imag, noise) ** 2 for cell in echoes.T]
    )
    diagram = np.add.reduceat(energy, np.arange(0, len(echoes), HOP), axis=1).T
    ranges = _DELAYS[::_THINNED] * _SAMPLE
    steps = []
    for frame in diagram:
        extent = ranges[frame >= _PEAK_SHARE * frame.max()]
        steps.append([ranges[frame.argmax()], extent[0], extent[-1], *_body_parts(frame, ranges)])
    return padded(np.array(steps).T)


def _profiles(responses: Array) -> Array:
    return np.ascontiguousarray(responses, np.complex64).view(np.float32) @ _DECHIRP


def _fast(series: Array, noise: Array) -> Array:
    return eemd(series, noise, _FAST_MODES)[:_FAST_MODES].sum(axis=0)


def _body_parts(energy: Array, ranges: Array) -> Array:
    """Return how far behind the first peak the energy reaches each body part's share."""
    falls = np.append(np.diff(energy) <= 0, True)
    first = ranges[(falls & (energy >= _PEAK_SHARE * energy.max())).argmax()]
    total = np.cumsum(energy * (ranges < first + _BODY_DEPTH))
    return np.interp(_CENTRES * total[-1], total, ranges) - first
