"""The UWB paper's method: three tests on each leg's smoothed distance, at 5 Hz."""

from __future__ import annotations

import math
from collections import Counter, deque
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.knees import Knees
from sitpaa_ros.legs.person import LegState, Verdict
from sitpaa_ros.legs.ranges import Ranges

PERIOD = 0.2  # s
_GRADIENT_POINTS = 5
_PAIRS = np.array(list(combinations(range(_GRADIENT_POINTS), 2))).T


@dataclass(frozen=True)
class PaperParameters:
    """Lengths are in samples, and differences are per sample, as in the paper.

    It gives the stop thresholds. `sitpaa bench paper --fit` finds the rest.
    """

    averaging: tuple[int, int, int] = (4, 4, 2)  # of distance, velocity and acceleration
    spectrum_length: int = 4
    stop_velocity: float = 0.02
    stop_acceleration: float = 0.004
    walking_similarity: float = -0.5
    sit_stand_gradient: float = 0.0031

    @property
    def history(self) -> int:
        """The number of distances that one decision rests on."""
        return sum(self.averaging) + max(self.spectrum_length, _GRADIENT_POINTS) - 1


def measures(distances: Array, parameters: PaperParameters) -> Array:
    """Return speed, acceleration, similarity and gradient difference, as 4 x windows.

    `distances` is windows x legs x `parameters.history`.
    """
    first, second, third = parameters.averaging
    velocity = _averaged(np.diff(_averaged(distances, first)), second)
    acceleration = _averaged(np.diff(velocity), third)

    spectra = np.fft.rfft(acceleration[..., -parameters.spectrum_length :])
    product = np.sum(spectra[:, 0] * spectra[:, 1].conj(), axis=-1).real
    similarity = product / (np.linalg.norm(spectra, axis=-1).prod(axis=1) + 1e-18)

    recent, (earlier, later) = acceleration[..., -_GRADIENT_POINTS:], _PAIRS
    slopes = (recent[..., later] - recent[..., earlier]) / (later - earlier)
    gradient_difference = np.abs(slopes[:, 0] - slopes[:, 1]).mean(axis=-1)

    speed, change = (np.abs(series[..., -1]).max(axis=1) for series in (velocity, acceleration))
    return np.stack([speed, change, similarity, gradient_difference])


def basic_states(measured: Array, parameters: PaperParameters) -> Array:
    """The paper's three steps, for each column of `measures`."""
    speed, change, similarity, gradient_difference = measured
    return np.select(
        [
            (speed < parameters.stop_velocity) & (change < parameters.stop_acceleration),
            similarity < parameters.walking_similarity,
            gradient_difference < parameters.sit_stand_gradient,
        ],
        [LegState.STOPPED, LegState.WALKING, LegState.SIT_STAND],
        LegState.LINGERING,
    )


def majority(states: deque[int] | list[int]) -> int:
    """Return the commonest state; of those that tie, the latest."""
    return Counter(reversed(states)).most_common(1)[0][0]


class Sampler:
    """Brings rounds at any rate to the paper's 5 Hz, by averaging, and holds a missing leg."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._gathered: tuple[list[float], list[float]] = ([], [])
        self._last = [math.nan, math.nan]

    def step(self, ranges: Ranges) -> list[float] | None:
        for gathered, distance in zip(self._gathered, ranges.leg_distances(), strict=True):
            if not math.isnan(distance):
                gathered.append(distance)
        self._due = ranges.t if self._due is None else self._due
        if ranges.t < self._due - PERIOD / 4:
            return None
        self._due = max(self._due + PERIOD, ranges.t + PERIOD / 2)
        legs = zip(self._gathered, self._last, strict=True)
        self._last = [sum(new) / len(new) if new else held for new, held in legs]
        self._gathered = ([], [])
        return self._last


class PaperClassifier:
    def __init__(self, parameters: PaperParameters, votes: int) -> None:
        self._parameters = parameters
        self._sampler = Sampler()
        self._distances: deque[list[float]] = deque(maxlen=parameters.history)
        self._votes: deque[int] = deque(maxlen=votes)
        self._verdict = Verdict()

    def step(self, ranges: Ranges, knees: Knees) -> Verdict:
        sample = self._sampler.step(ranges)
        if sample is None or math.isnan(sum(sample)):
            return self._verdict
        # The first sample fills the filters, so that the method answers from the start.
        self._distances.extend([sample] * (1 if self._distances else self._parameters.history))
        measured = measures(np.array(self._distances).T[None], self._parameters)
        self._votes.append(int(basic_states(measured, self._parameters)[0]))
        shares = tuple(self._votes.count(state) / len(self._votes) for state in LegState)
        self._verdict = Verdict(LegState(majority(self._votes)), shares)
        return self._verdict


def _averaged(series: Array, length: int) -> Array:
    return np.lib.stride_tricks.sliding_window_view(series, length, axis=-1).mean(axis=-1)
