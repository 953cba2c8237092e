"""Posture and falls of recorded people, through the simulated radar."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.scores import balanced_accuracy, confusion, table
from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.radar import load_monitor
from sitpaa_ros.parallel import run_all
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.judge import POSTURES
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.recordings.mocap import Clip, read_motion
from sitpaa_ros.sim.radar.mounts import MOUNTS
from sitpaa_ros.sim.radar.scenes import Shot, filmed, staged
from sitpaa_ros.training.radar.examples import CLASSES, OTHER, TRAINING_SOURCES

_WARM_UP = 1.0  # s at the start of a clip that are not scored
_PADDING = 1.5  # s


@dataclass
class Tally:
    """What one method did on some clips."""

    counts: Array = field(default_factory=lambda: np.zeros((4, 4), int))  # truth by answer
    suspicion_delays: list[float] = field(default_factory=list)  # s from the start of each fall
    falls_found: int = 0
    false_alarms: int = 0
    other_seconds: float = 0.0
    walking_suspicions: int = 0
    walking_seconds: float = 0.0

    def __add__(self, other: Tally) -> Tally:
        return Tally(**{name: value + vars(other)[name] for name, value in vars(self).items()})


def seeded(clip: Path, seed: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(clip.stem.encode()), seed])


def report(
    clips: Sequence[Clip],
    methods: Mapping[str, RadarPostureSettings],
    seed: int,
    workers: int | None,
) -> str:
    """Score the people that no shipped model has seen."""
    unseen = [clip for clip in clips if clip.source not in TRAINING_SOURCES]
    people = len({(clip.source, clip.subject) for clip in unseen})
    return tables(tallies(unseen, methods, seed, workers), people)


def tallies(
    clips: Sequence[Clip],
    methods: Mapping[str, RadarPostureSettings],
    seed: int,
    workers: int | None,
) -> dict[str, dict[str, Tally]]:
    """Run every method on the same spots. Return the tallies by mount and by method."""
    paths, results = [clip.path for clip in clips], {}
    for mount in MOUNTS:
        parts = run_all(partial(_run, mount, methods, seed), paths, mount, workers)
        results[mount] = {name: sum((part[name] for part in parts), Tally()) for name in methods}
    return results


def tables(results: Mapping[str, Mapping[str, Tally]], people: int) -> str:
    postures, falls = [], []
    for mount, methods in results.items():
        for method, tally in methods.items():
            counts, delays = tally.counts, np.array(tally.suspicion_delays)
            recalls = np.diag(counts)[:3] / np.maximum(counts.sum(axis=1)[:3], 1)
            overall = np.trace(counts) / counts.sum(), balanced_accuracy(counts)
            shares = *overall, *recalls, counts[:, OTHER].sum() / counts.sum()
            postures.append([mount, method, *(f"{100 * share:.2f}" for share in shares)])
            hourly = 3600 * tally.false_alarms / max(tally.other_seconds, 1)
            stops = 600 * tally.walking_suspicions / max(tally.walking_seconds, 1)
            early = [f"{np.sum(delays <= limit)}/{len(delays)}" for limit in (0.8, 1.0)]
            found = f"{tally.falls_found}/{len(delays)}"
            falls.append([mount, method, found, f"{hourly:.1f}", *early, f"{stops:.1f}"])
    title = f"{people} recorded people through the simulated radar"
    header = ["mount", "method", "accuracy", "balanced", "standing", "sitting", "lying", "unknown"]
    fall_header = [*header[:2], "found", "false alarms an hour", "suspected in 0.8 s", "in 1 s"]
    return "\n".join(
        [
            table(f"Posture of {title}, % of frames", header, postures),
            table(f"Falls of {title}", [*fall_header, "suspicions in 10 min of walking"], falls),
        ]
    )


def score(shots: Sequence[Shot], frames: Sequence[Sequence[Person]], period: float) -> Tally:
    """A frame whose person has no spot, or an unknown posture, counts as wrong."""
    labels, times = np.array([shot.label for shot in shots]), np.array([shot.t for shot in shots])
    truth = np.array([CLASSES[label] for label in labels])
    answers = np.array([_answer(*pair) for pair in zip(shots, frames, strict=True)])
    scored = (truth != OTHER) & (times >= _WARM_UP)
    tally = Tally(confusion(truth[scored], answers[scored], 4))

    suspected = np.array([any(one.fall_suspected for one in people) for people in frames])
    alarmed = np.array([any(one.fall for one in people) for people in frames])
    before_fall = np.cumsum(np.isin(labels, ("fall", "lying"))) == 0
    if "fall" in labels:
        start = np.argmax(labels == "fall")
        later = times[start:][suspected[start:]]
        tally.suspicion_delays = [later[0] - times[start] if len(later) else math.inf]
        tally.falls_found = int(alarmed[start:].any())
    tally.false_alarms = int(np.sum(_onsets(alarmed) & before_fall))
    tally.other_seconds = period * before_fall.sum()
    tally.walking_suspicions = int(np.sum(_onsets(suspected) & (labels == "walking")))
    tally.walking_seconds = period * np.sum(labels == "walking")
    return tally


def shots_of(path: Path, mount: str, rng: np.random.Generator) -> list[Shot]:
    return list(filmed(staged(_padded(read_motion(path)), rng), MOUNTS[mount], rng))


def _run(
    mount: str, methods: Mapping[str, RadarPostureSettings], seed: int, path: Path
) -> dict[str, Tally]:
    settings = MOUNTS[mount]
    shots = shots_of(path, mount, seeded(path, seed))
    tracker = SpotTracker(settings)
    scenes = [tracker.step(shot.t, shot.frame, shot.pose) for shot in shots]
    results = {}
    for name, method in methods.items():
        monitor = load_monitor(method)
        results[name] = score(shots, list(map(monitor.step, scenes)), settings.frame_period)
    return results


def _padded(motion: Motion) -> Motion:
    """Many clips start with their fall or end with it. Add frames, unscored, before and after."""
    frames = round(_PADDING * motion.fps)
    sway = 0.03 * np.sin(np.linspace(0, np.pi, frames))[:, None, None] * np.array([1.0, 1.0, 0.0])
    before, after = (
        "fall" in labels for labels in (motion.labels[:frames], motion.labels[-frames:])
    )
    first, last = (motion.joints[0] + sway)[: frames * before], [motion.joints[-1]] * frames * after
    labels = np.concatenate([["other"] * len(first), motion.labels, ["other"] * len(last)])
    return Motion(np.array([*first, *motion.joints, *last]), labels, motion.fps)


def _answer(shot: Shot, people: Sequence[Person]) -> int:
    near = [one for one in people if math.dist((one.x, one.y), shot.joints[1, :2]) < 1.0]
    posture = min(near, key=lambda one: one.unseen).posture if near else Posture.UNKNOWN
    return POSTURES.index(posture) if posture in POSTURES else OTHER


def _onsets(flags: Array) -> Array:
    return np.diff(flags.astype(int), prepend=0) > 0
