"""Training examples: features as the live tracker makes them, with the true state of each step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_closing, gaussian_filter1d

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array, Odometry, Pose
from sitpaa_ros.legs.features import FEATURES, FeatureStream
from sitpaa_ros.legs.knees import Knees
from sitpaa_ros.legs.person import LegState, Verdict
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.recordings.mocap import read_motion
from sitpaa_ros.sim.encounters import encounter, encounter_among_posts
from sitpaa_ros.sim.people.daily_life import daily_life
from sitpaa_ros.sim.people.labels import relabelled
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.uwb import ERROR_LEVELS, UwbErrors, modules_on
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.tracker import Tracker

STEPS = 200
UNLABELLED, NOT_WALKING = 0, len(LegState)  # targets besides the four states
_SECONDS = 20.0
_RECORDED_SHARE = 0.25
_WORLD_SHARE, _SCAN_SHARE = (
    0.55,
    0.5,
)  # of all, with errors from geometry; and of those, with a scan

_read_motion = cache(read_motion)


class Example(NamedTuple):
    features: Array  # STEPS x FEATURES
    targets: Array  # STEPS


def examples_of(
    rounds: Iterable[tuple[Ranges, Pose | None, int]],
    settings: LegSettings,
    scans: Iterable[Scan] = (),
) -> list[Example]:
    """Track the rounds, each with its odometry and target, and cut the tracks into examples."""
    tracks: list[_Recorder] = []

    def new_recorder() -> _Recorder:
        tracks.append(_Recorder())
        return tracks[-1]

    tracker = Tracker(settings, new_recorder)
    for (ranges, robot, target), scan in zip(rounds, chain(scans, repeat(None)), strict=False):
        if scan:
            tracker.add_scan(scan)
        if robot:
            tracker.add_odometry(Odometry(ranges.t, robot))
        tracker.add_ranges(ranges)
        tracks[-1].targets += [target] * (len(tracks[-1].features) - len(tracks[-1].targets))
    return [
        _padded(track.features[start : start + STEPS], track.targets[start : start + STEPS])
        for track in tracks
        for start in range(0, len(track.targets) - 15, STEPS)
    ]


def simulated_examples(seed: Sequence[int], clips: Sequence[Path]) -> list[Example]:
    """Watch one procedural person, or one of the recorded clips, with random equipment."""
    rng = np.random.default_rng(seed)
    recorded = bool(clips) and rng.random() < _RECORDED_SHARE
    source = (
        _read_motion(clips[int(rng.integers(len(clips)))]) if recorded else daily_life(rng, 30.0)
    )
    motion = _varied(source, rng)

    period = 1 / rng.choice(
        [5, 7, 10, 15, 20, 33, 50], p=[0.13, 0.03, 0.71, 0.03, 0.04, 0.03, 0.03]
    )
    start = rng.uniform(0, max(motion.duration - _SECONDS, min(0.2 * motion.duration, 1.0)))
    times = np.arange(start, min(start + _SECONDS, motion.duration), period)
    times += rng.choice([0.0, 0.1]) * period * rng.uniform(0, 1, len(times))
    errors, moving = _errors(rng), rng.random() < 0.55
    if rng.random() < _WORLD_SHARE:
        scanner = SCANNERS[rng.choice(list(SCANNERS))] if rng.random() < _SCAN_SHARE else None
        seen = encounter_among_posts(motion, times, rng, errors, scanner, moving=moving)
    else:
        seen = encounter(motion, _worn(motion, times, rng), times, rng, errors, moving=moving)

    # Recorded `other` includes running; procedural `other`, falls and lying never change place.
    targets = np.where(seen.states > 0, seen.states, UNLABELLED if recorded else NOT_WALKING)
    # Who sits and rises without a rest is doing just that all along.
    targets[binary_closing(targets == LegState.SIT_STAND, np.ones(round(0.65 / period)))] = (
        LegState.SIT_STAND
    )
    rounds = _with_a_leg_lost(seen.rounds, rng) if rng.random() < 0.05 else seen.rounds
    labelled = zip(rounds, seen.robot, targets.tolist(), strict=True)
    return examples_of(labelled, LegSettings(), seen.scans)


class _Recorder:
    """Stands where the classifier would, and keeps what it would have seen."""

    def __init__(self) -> None:
        self.features: list[Array] = []
        self.targets: list[int] = []
        self._stream: FeatureStream | None = None

    def step(self, ranges: Ranges, knees: Knees) -> Verdict:
        if self._stream is None:
            self._stream = FeatureStream(ranges.t, knees)
        elif (features := self._stream.step(ranges, knees)) is not None:
            self.features.append(features)
        return Verdict()


def _padded(features: list[Array], targets: list[int]) -> Example:
    example = Example(np.zeros((STEPS, len(FEATURES)), np.float16), np.zeros(STEPS, np.int8))
    example.features[: len(features)], example.targets[: len(targets)] = features, targets
    return example


def _varied(motion: Motion, rng: np.random.Generator) -> Motion:
    """Return the movement at another size and pace, labelled again."""
    size = rng.uniform(0.7, 1.1)
    joints = motion.joints * [size, size, rng.uniform(0.92, 1.08)]
    return relabelled(replace(motion, joints=joints, fps=motion.fps * rng.uniform(0.75, 1.15)))


def _worn(motion: Motion, times: Array, rng: np.random.Generator) -> Array:
    """Return the modules' places, on legs that swing less than the model's and that wobble."""
    modules = modules_on(motion.at(times), rng.uniform(0.0, 0.35))[:, rng.permutation(2)]
    middle = modules.mean(axis=1, keepdims=True)
    modules = middle + (modules - middle) * rng.uniform(0.6, 1.3)
    # Straps and clothing move most when the legs do.
    rate = 1 / np.mean(np.diff(times))
    busy = ~np.isin(motion.labels[motion.frame(times)], ["stopped", "seated", "lying"])
    size = rng.uniform(0, 0.008) + rng.uniform(0, 0.03) * gaussian_filter1d(busy * 1.0, 0.3 * rate)
    smoothness = rng.uniform(0.1, 0.3) * rate
    wobble = gaussian_filter1d(rng.normal(size=modules.shape), smoothness, axis=0)
    return modules + wobble / wobble.std() * size[:, None, None]


def _errors(rng: np.random.Generator) -> UwbErrors:
    kind = rng.choice(["typical", "varied", "pessimistic", "shadowed"], p=[0.5, 0.12, 0.08, 0.3])
    if kind != "varied":
        return replace(ERROR_LEVELS[kind], drift_time=1.6 * 3 ** rng.uniform(-0.5, 1))
    return UwbErrors(
        bias=(-0.08, 0.15),
        white=rng.uniform(0.0, 0.045),
        drift=rng.uniform(0.0, 0.05),
        dropouts=0.2 * rng.random() ** 2,
        gaps=0.03,
    )


def _with_a_leg_lost(rounds: list[Ranges], rng: np.random.Generator) -> list[Ranges]:
    first, length = rng.integers(-50, len(rounds)), rng.integers(10, 200)
    mask = np.roll([np.nan, np.nan, 1.0, 1.0], 2 * rng.integers(2))
    return [
        ranges._replace(metres=tuple((mask * ranges.metres).tolist()))
        if first <= index < first + length
        else ranges
        for index, ranges in enumerate(rounds)
    ]
