"""Fitting what the paper leaves open, to the highest balanced accuracy on labelled encounters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import correlate1d

from sitpaa_ros.bench.legs.scoring import scored_truth
from sitpaa_ros.bench.scores import balanced_accuracy, confusion
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.paper import PaperParameters, Sampler, basic_states, measures
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.sim.encounters import Encounter

OPEN_THRESHOLDS = ("walking_similarity", "sit_stand_gradient")
ALL_THRESHOLDS = ("stop_velocity", "stop_acceleration", *OPEN_THRESHOLDS)
_CANDIDATES = {
    "stop_velocity": np.geomspace(0.004, 0.4, 24),
    "stop_acceleration": np.geomspace(0.001, 0.2, 24),
    "walking_similarity": np.linspace(-0.9, 1.0, 20),
    "sit_stand_gradient": np.geomspace(0.0002, 0.06, 28),
}
_AVERAGING = list(itertools.combinations_with_replacement((5, 4, 3, 2, 1), 3))
_SPECTRUM_LENGTHS = (4, 8, 16)
_LONGEST_HISTORY = 32


class Fit(NamedTuple):
    accuracy: float
    parameters: PaperParameters
    votes: int


def fit(encounters: Sequence[Encounter], thresholds: Sequence[str], votes: Sequence[int]) -> Fit:
    """Try every filter length, and for each move one threshold at a time to its best value."""
    sampled = [_sampled(encounter) for encounter in encounters]
    windows, truth = (np.concatenate(part) for part in zip(*filter(None, sampled), strict=True))
    fits = []
    for averaging, length in itertools.product(_AVERAGING, _SPECTRUM_LENGTHS):
        start = PaperParameters((averaging[0], averaging[1], averaging[2]), length)
        measured = measures(windows[..., -start.history :], start)
        fits.append(_climb(measured, truth, start, thresholds, votes))
    return max(fits, key=lambda found: found.accuracy)


def _sampled(encounter: Encounter) -> tuple[Array, Array] | None:
    """Return the distances that each of the paper's decisions rests on, and the truth."""
    sampler = Sampler()
    pairs = zip(encounter.rounds, scored_truth(encounter), strict=True)
    samples = [(sampler.step(ranges), state) for ranges, state in pairs]
    rows = np.array(
        [[*legs, state] for legs, state in samples if legs and not math.isnan(sum(legs))]
    )
    if not len(rows):
        return None
    padded = np.pad(rows[:, :2], ((_LONGEST_HISTORY - 1, 0), (0, 0)), "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, _LONGEST_HISTORY, 0), rows[:, 2]


def _climb(
    measured: Array,
    truth: Array,
    start: PaperParameters,
    thresholds: Sequence[str],
    votes: Sequence[int],
) -> Fit:
    def tried(parameters: PaperParameters, count: int) -> Fit:
        answers = _voted(basic_states(measured, parameters), count)
        counts = confusion(truth[truth > 0], answers[truth > 0], len(LegState))
        return Fit(balanced_accuracy(counts), parameters, count)

    best = tried(start, votes[0])
    for name in [*thresholds] * 2:
        changes = [{name: float(f"{value:.2g}")} for value in _CANDIDATES[name]]
        trials = [tried(replace(best.parameters, **change), best.votes) for change in changes]  # type: ignore[arg-type]
        best = max(best, *trials, key=lambda found: found.accuracy)
    return max((tried(best.parameters, count) for count in votes), key=lambda found: found.accuracy)


def _voted(states: Array, votes: int) -> Array:
    """`legs.paper.majority` for a whole series at once."""
    if votes == 1:
        return states
    weights = 1 + 2.0 ** np.arange(-votes, 0) / votes  # a tie goes to the latest
    ballots = (states == np.arange(len(LegState))[:, None]).astype(float)
    return correlate1d(ballots, weights, mode="constant", origin=(votes - 1) // 2).argmax(axis=0)
