"""Leg states of simulated slow walkers, and of the same people shuffling on the spot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.legs.scoring import tracked
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.parallel import run_all
from sitpaa_ros.sim.encounters import Encounter, encounter_among_posts
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.aids import AIDS
from sitpaa_ros.sim.people.skeleton import direction
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.uwb import ERROR_LEVELS

_STREAM = 11  # keeps these people apart from those that training draws
_LEAD_IN = 3.0  # s of standing
_SHUFFLE_TIME, _SHUFFLE_RADIUS = 20.0, 0.35  # s, m


class Case(NamedTuple):
    speed: float  # m/s; at 0, they shuffle on the spot
    aid: str
    scan: bool


class Shares(NamedTuple):
    """Of the rounds of a walk, its start included, or of a shuffle."""

    walking: float
    on_foot: float
    delay: float  # s from the start to the first `walking`: the median, infinite if there is none


CASES = [
    Case(speed, aid, scan) for speed in (0.15, 0.25, 0) for aid in AIDS for scan in (True, False)
]


def watch(case: Case, seed: int) -> Encounter:
    """Two stretches of 1.5 m with a pause and a bend between. At odd seeds the robot moves."""
    rng = np.random.default_rng([seed, 0, _STREAM])
    actor = Actor(replace(Build.random(rng), aid=case.aid), rng)
    actor.stand(_LEAD_IN)
    if case.speed:
        actor.walk_to([[1.5, 0.0]], case.speed)
        actor.stand(rng.uniform(0.3, 1.5))
        actor.walk_to([actor.pose[:2] + 1.5 * direction(rng.uniform(-0.8, 0.8))], case.speed)
    else:
        actor.linger(_SHUFFLE_TIME, _SHUFFLE_RADIUS)
    motion, scanner = actor.motion(), SCANNERS["all_round"] if case.scan else None
    times, errors = np.arange(0.0, motion.duration, 0.1), ERROR_LEVELS["typical"]
    return encounter_among_posts(motion, times, rng, errors, scanner, moving=seed % 2 == 1)


def measure(case: Case, seeds: Sequence[int], settings: LegSettings, workers: int | None) -> Shares:
    runs = run_all(partial(_answer, case, settings), seeds, "slow walkers", workers)
    walking, on_foot = np.concatenate([rounds for rounds, _ in runs]).mean(axis=0).tolist()
    return Shares(walking, on_foot, float(np.median([delay for _, delay in runs])))


def _answer(case: Case, settings: LegSettings, seed: int) -> tuple[Array, float]:
    seen = watch(case, seed)
    people = tracked(leg_classifier(settings), seen)
    scored = seen.states == LegState.WALKING if case.speed else seen.times >= _LEAD_IN
    rounds = np.array([(one.wearer.state == LegState.WALKING, one.on_foot) for one in people])
    times, rounds = seen.times[scored], rounds[scored]
    return rounds, float(np.min(times[rounds[:, 0]], initial=np.inf) - times[0])
