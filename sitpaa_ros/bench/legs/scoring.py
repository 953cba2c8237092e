"""Running a method over an encounter, and what is counted of its answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.scores import balanced_accuracy, confusion
from sitpaa_ros.geometry import Array, Odometry
from sitpaa_ros.legs.knees import Classifier
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.sim.encounters import Encounter
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.tracker import Tracker

_WARM_UP, _SETTLING = 1.0, 0.4  # s not scored at the start of a clip, and of each state


class Scores(NamedTuple):
    counts: Array  # the confusion matrix, by LegState
    delays: Array  # s from the start of each walk to `walking`; infinite for one that was missed

    @property
    def accuracy(self) -> float:
        return balanced_accuracy(self.counts)

    @property
    def false_walking(self) -> float:
        others = np.delete(self.counts, LegState.WALKING, axis=0)
        return float(others[:, LegState.WALKING].sum() / max(others.sum(), 1))

    @property
    def missed_walking(self) -> float:
        walking = self.counts[LegState.WALKING]
        return float(1 - walking[LegState.WALKING] / max(walking.sum(), 1))

    @property
    def median_delay(self) -> float:
        return float(np.median(self.delays)) if len(self.delays) else np.nan


def tracked(new_classifier: Callable[[], Classifier], encounter: Encounter) -> list[People]:
    tracker, people = Tracker(LegSettings(), new_classifier), []
    for ranges, robot, scan in zip_longest(encounter.rounds, encounter.robot, encounter.scans):
        if scan:
            tracker.add_scan(scan)
        tracker.add_odometry(Odometry(ranges.t, robot))
        people.append(tracker.add_ranges(ranges))
    return people


def answers(new_classifier: Callable[[], Classifier], encounter: Encounter) -> Array:
    return np.array([people.wearer.state for people in tracked(new_classifier, encounter)])


def scored_truth(encounter: Encounter) -> Array:
    """Return the true state of each round, and unknown for one that is not scored."""
    times, states = encounter.times, encounter.states
    changed = np.append(True, states[1:] != states[:-1])
    since = times - np.maximum.accumulate(np.where(changed, times, -np.inf))
    return np.where((times >= _WARM_UP) & (since > _SETTLING - 1e-6), states, LegState.UNKNOWN)


def score(encounters: Sequence[Encounter], answered: Sequence[Array]) -> Scores:
    truth = np.concatenate([scored_truth(encounter) for encounter in encounters])
    counts = confusion(truth[truth > 0], np.concatenate(answered)[truth > 0], len(LegState))
    pairs = zip(encounters, answered, strict=True)
    return Scores(counts, np.array([delay for pair in pairs for delay in _delays(*pair)]))


def _delays(encounter: Encounter, answered: Array) -> list[float]:
    times, walking = encounter.times, encounter.states == LegState.WALKING
    edges = np.flatnonzero(np.diff(walking, prepend=False, append=False)).reshape(-1, 2)
    return [
        float(np.min(times[start:end][answered[start:end] == LegState.WALKING], initial=np.inf))
        - times[start]
        for start, end in edges
        if times[start] >= _WARM_UP
    ]
