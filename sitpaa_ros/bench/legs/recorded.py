"""Leg states of recorded people whom no model has seen, through simulated UWB."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.legs.scoring import Scores, answers, score
from sitpaa_ros.bench.legs.tuning import ALL_THRESHOLDS, Fit, fit
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.paper import PaperClassifier
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.parallel import run_all
from sitpaa_ros.recordings.mocap import Clip, read_motion
from sitpaa_ros.sim.encounters import Encounter, encounter
from sitpaa_ros.sim.people.labels import relabelled
from sitpaa_ros.sim.uwb import ERROR_LEVELS, modules_on

DEFAULT, TUNED, PUBLISHED = "default", "paper, every threshold tuned", "paper, as shipped"


class Condition(NamedTuple):
    moving: bool
    errors: str = "typical"
    rate: float = 10.0
    clip_labels: bool = False  # as the clips come, in which a slow walk is lingering

    def __str__(self) -> str:
        robot = "robot moving" if self.moving else "robot still"
        return f"{robot}, {self.errors} errors, {self.rate:g} Hz"


def unseen_people(clips: Sequence[Clip]) -> tuple[list[Clip], list[Clip]]:
    """Split the people who may not train a model: half to set thresholds on, half to score."""
    unseen = [clip for clip in clips if not clip.licensed]
    for_tuning = sorted({(clip.source, clip.subject) for clip in unseen})[::2]
    return (
        [clip for clip in unseen if (clip.source, clip.subject) in for_tuning],
        [clip for clip in unseen if (clip.source, clip.subject) not in for_tuning],
    )


def watch(clip: Clip, condition: Condition, seed: int) -> Encounter:
    rng = np.random.default_rng([seed, zlib.crc32(clip.path.stem.encode())])
    motion = read_motion(clip.path)
    motion = motion if condition.clip_labels else relabelled(motion)
    times = np.arange(0.0, motion.duration, 1 / condition.rate)
    errors = ERROR_LEVELS[condition.errors]
    modules = modules_on(motion.at(times))
    return encounter(motion, modules, times, rng, errors, moving=condition.moving)


def tune_paper(clips: Sequence[Clip], seed: int, condition: Condition) -> Fit:
    return fit([watch(clip, condition, seed) for clip in clips], ALL_THRESHOLDS, (1, 3, 5))


def compare(
    clips: Sequence[Clip],
    condition: Condition,
    seeds: Sequence[int],
    settings: LegSettings,
    tuned: Fit | None,
    workers: int | None,
) -> dict[str, Scores]:
    """Score each method on the same views of the clips: one view for each seed."""
    jobs = [(clip, seed) for clip in clips for seed in seeds]
    results = run_all(partial(_answer, condition, settings, tuned), jobs, str(condition), workers)
    encounters = [seen for seen, _ in results]
    return {name: score(encounters, [by[name] for _, by in results]) for name in results[0][1]}


def _answer(
    condition: Condition, settings: LegSettings, tuned: Fit | None, job: tuple[Clip, int]
) -> tuple[Encounter, dict[str, Array]]:
    seen = watch(job[0], condition, job[1])
    methods = {DEFAULT: leg_classifier(settings)}
    if tuned:
        methods[TUNED] = partial(PaperClassifier, tuned.parameters, tuned.votes)
        methods[PUBLISHED] = leg_classifier(LegSettings(method="paper"))
    return seen, {name: answers(method, seen) for name, method in methods.items()}
