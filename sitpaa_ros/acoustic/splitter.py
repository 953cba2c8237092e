"""Splits the stream of echoes into stretches of stillness and of movement."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sitpaa_ros.acoustic import features, profiles
from sitpaa_ros.acoustic.profiles import (
    CHIRP_RATE,
    DOPPLER_BINS,
    HOP,
    LONGEST_MOVEMENT,
    LONGEST_STILLNESS,
    RANGES,
    SHORTEST_STILLNESS,
    SPAN,
)
from sitpaa_ros.geometry import Array

REMEMBERED = 12  # episodes, with the present one
_LEAD = SPAN + 2 * HOP  # chirps kept from before a movement was noticed
_PAUSE = 4 * HOP  # ends a movement
_SHORTEST_MOVEMENT = 2 * HOP
_RESTLESS_STRETCH = 3 * CHIRP_RATE

_WATCHED = (RANGES > 0.15) & (RANGES < 1.4)
_FAST = np.abs(DOPPLER_BINS) >= 2  # breathing and sway are slower
_ABOVE_NOISE = 17.0  # times its mean
_ABOVE_LEAKAGE = 0.25  # of the slow energy at the same range
_ABOVE_USUAL = 6.0  # times what is usual at that range, which lets typing pass for stillness
_USUAL_OVER = 5 * CHIRP_RATE // HOP  # hops
_FAINTEST = 10 ** (-67 / 10)  # of the direct path; following a drift leaves fainter traces


@dataclass(frozen=True, eq=False)
class Episode:
    """A stretch of stillness, and how the person got there."""

    responses: Array
    approach: Array  # `features.approach_features`, summed over the movements before it
    end: int = 0  # chirps into the stream

    @cached_property
    def features(self) -> Array:
        return features.stillness_features(self.responses)

    @cached_property
    def mean(self) -> Array:
        return self.responses.mean(axis=0)

    def alone(self) -> Episode:
        """Return it as it would be if the stream had begun with it."""
        return Episode(self.responses, features.NO_APPROACH, self.end)


Episodes = tuple[Episode, ...]  # the present one comes last


class MovementDetector:
    """Thresholds short-term energy. Every threshold is a ratio, so gain plays no part."""

    def __init__(self) -> None:
        self._lately = np.zeros((_USUAL_OVER, profiles.LAGS))

    def step(self, responses: Array) -> bool:
        """Judge the latest SPAN + 1 chirps."""
        energy = profiles.change_maps(profiles.without_glitches(responses))[0]
        fast = profiles.undifferenced(energy)[:, _FAST]
        noise = max(_ABOVE_NOISE * profiles.mean_of_noise(fast), _FAINTEST)
        usual = np.partition(self._lately, _USUAL_OVER // 2, axis=0)[_USUAL_OVER // 2]
        self._lately = np.vstack([self._lately[1:], fast.max(axis=1)])
        strong = fast > np.maximum(noise, _ABOVE_USUAL * usual)[:, None]
        own = energy[:, _FAST] > _ABOVE_LEAKAGE * energy[:, ~_FAST].max(axis=1, keepdims=True)
        return bool((strong & own)[_WATCHED].any())


class Splitter:
    """Takes HOP chirps at a time."""

    def __init__(self) -> None:
        self.past: deque[Episode] = deque(maxlen=REMEMBERED - 1)
        self._detector = MovementDetector()
        self._approach = features.NO_APPROACH
        self._recent = np.zeros((0, profiles.BINS), np.complex64)
        # Counts of chirps: in all, at the end of the last movement, and around the present one.
        self._count = self._settled = 0
        self._movement: tuple[int, int] | None = None

    @property
    def is_settled(self) -> bool:
        """Whether the person has been still for long enough to be judged."""
        # Noise passes the threshold for a single hop now and then.
        is_still = not self._movement or self._movement[0] == self._movement[1]
        return is_still and self._count - self._settled >= SHORTEST_STILLNESS

    def step(self, responses: Array) -> Array | None:
        """Return the responses of a movement that has just ended and was short enough to name."""
        recent = np.concatenate([self._recent, responses], dtype=np.complex64)
        self._recent = recent[-LONGEST_STILLNESS - LONGEST_MOVEMENT :]
        self._count += len(responses)
        if self._count > SPAN and self._detector.step(self._recent[-SPAN - 1 :]):
            self._movement = (self._movement[0] if self._movement else self._count), self._count
        if not self._movement or self._count - self._movement[1] < _PAUSE:
            return None
        (first, last), self._movement = self._movement, None
        if last - first < _SHORTEST_MOVEMENT:
            return None
        start = first - _LEAD
        if start - max(self._settled, self._count - len(self._recent)) >= SHORTEST_STILLNESS:
            self.past.append(self._episode(self._settled, start))
            self._approach = features.NO_APPROACH
        movement, self._settled = self._stretch(start, self._count), last
        self._approach = self._approach + features.approach_features(movement)
        return movement if len(movement) <= LONGEST_MOVEMENT else None

    def episodes(self) -> Episodes:
        """The present one lasts since the last movement, or is a short stretch of this one."""
        start = self._settled if self.is_settled else self._count - _RESTLESS_STRETCH
        return *self.past, self._episode(start, self._count)

    def forget(self) -> None:
        """The next person may be another, or sit elsewhere."""
        self.past.clear()
        self._approach = features.NO_APPROACH

    def _episode(self, start: int, end: int) -> Episode:
        return Episode(self._stretch(max(start, end - LONGEST_STILLNESS), end), self._approach, end)

    def _stretch(self, start: int, end: int) -> Array:
        oldest = self._count - len(self._recent)
        return profiles.without_glitches(self._recent[max(start - oldest, 0) : end - oldest])


def hops_of(responses: Array) -> Array:
    """Cut a recording into what `Splitter.step` takes."""
    return responses[len(responses) % HOP :].reshape(-1, HOP, profiles.BINS)


def longest_movement(responses: Array) -> Array | None:
    """Find the action in a recording of one."""
    splitter = Splitter()
    found = [movement for hop in hops_of(responses) if (movement := splitter.step(hop)) is not None]
    return max(found, key=len, default=None)
