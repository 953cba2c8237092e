"""From the frequency responses of SitPAA's chirp to echoes over range and speed."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sitpaa_ros.acoustic.chirp import SITPAA_CHIRP, SPEED_OF_SOUND
from sitpaa_ros.acoustic.direct_path import band_window
from sitpaa_ros.geometry import Array

CHIRP_RATE = round(1 / SITPAA_CHIRP.period)  # Hz
BINS = round(SITPAA_CHIRP.bandwidth * SITPAA_CHIRP.period) + 1  # of a frequency response
LAGS = 2 * (BINS - 1)  # of a profile: two to a resolution cell, all the way round
RANGES = np.arange(LAGS) * SPEED_OF_SOUND / 2 * SITPAA_CHIRP.period / LAGS  # m
HOP = 10  # chirps between maps
SPAN = 32  # differences in a map. One Doppler bin is 2.7 cm/s.
DOPPLER_BINS = np.fft.fftfreq(SPAN, 1 / SPAN)  # positive while an echo approaches

# Stretches, in chirps.
SHORTEST_STILLNESS, LONGEST_STILLNESS = 1 * CHIRP_RATE, 8 * CHIRP_RATE
LONGEST_MOVEMENT = 4 * CHIRP_RATE  # that is given a name

_GLITCH = 12.0  # times the median change of the chirps around
_NEIGHBOURS = 5  # on each side
_TAPER = np.hamming(SPAN) / np.hamming(SPAN).sum()
_TO_DOPPLER = np.fft.fft(np.diag(_TAPER)).astype(np.complex64)
_DIFFERENCE_GAINS = (2 * np.sin(np.pi * np.maximum(np.abs(DOPPLER_BINS), 1) / SPAN)) ** 2


def range_transform(window: Array) -> Array:
    """Return the matrix that turns responses into profiles in which the direct path is 1."""
    turns = np.outer(np.arange(BINS), np.arange(LAGS)) / LAGS
    return (window[:, None] / window.sum() * np.exp(2j * np.pi * turns)).astype(np.complex64)


TO_PROFILE = range_transform(band_window(BINS))


def power(values: Array) -> Array:
    return values.real**2 + values.imag**2


def moving_range(responses: Array) -> float:
    """Return the range of the strongest echo that moves."""
    return float(RANGES[(responses[::HOP] @ TO_PROFILE).var(axis=0).argmax()])


def noise_power(responses: Array) -> float:
    """Return the noise in one cell of one chirp's profile, relative to the direct path."""
    changes = power(np.diff(responses[-SPAN:], axis=0) @ TO_PROFILE)
    return mean_of_noise(changes) / 2


def mean_of_noise(powers: Array) -> float:
    """Return the mean of the noise among these powers, from the quietest quarter."""
    quartile = powers.size // 4
    return float(np.partition(powers, quartile, axis=None)[quartile] / np.log(4 / 3))


def without_background(responses: Array, empty_scene: Array) -> Array:
    """Return the paper's S - k S_d, with the k for each chirp that leaves the least."""
    k = (responses @ empty_scene.conj()).real / power(empty_scene).sum()
    return responses - k[:, None] * empty_scene


def without_glitches(responses: Array) -> Array:
    """Take out the spikes and steps that a click or a lost sample leaves."""
    changes = np.diff(responses, axis=0, prepend=responses[:1])
    sizes = power(changes[1:]).sum(axis=1)
    if sizes.max() <= _GLITCH * sizes.min():
        return responses
    around = sliding_window_view(np.pad(sizes, _NEIGHBOURS, "reflect"), 2 * _NEIGHBOURS + 1)
    sudden = np.append(False, sizes > _GLITCH * np.sort(around)[:, _NEIGHBOURS])
    if not sudden.any():
        return responses
    offsets = np.cumsum(changes * sudden[:, None], axis=0)
    return responses - offsets + offsets.mean(axis=0)  # which keeps the mean


def change_maps(responses: Array) -> Array:
    """Return the short-term energy of the differences between chirps: hops x LAGS x SPAN.

    This is the paper's equation 10, kept apart by range and by speed instead of summed.
    """
    changes = np.diff(responses, axis=0) @ TO_PROFILE
    starts = np.arange(0, len(changes) - SPAN + 1, HOP)
    return power(changes[starts[:, None] + np.arange(SPAN)].swapaxes(1, 2) @ _TO_DOPPLER)


def undifferenced(maps: Array) -> Array:
    """Undo the gain that differencing gives each speed, which makes the noise the same in all."""
    return maps / _DIFFERENCE_GAINS
