"""The UWB paper's own experiments, in simulation: its Table 2 and its composite scenario."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.legs.scoring import answers
from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.legs.paper import PERIOD
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.sim.encounters import Encounter, observe
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.uwb import ErrorTrace, UwbErrors, modules_on

FITTING, TESTING = 11, 12  # random streams, so that no person is in both
SAMPLES = 100  # of each scenario
_LEAD_IN = 5.0  # s in which the filters fill
METHODS = {
    "basic": LegSettings(method="paper", paper_votes=1),
    "vote": LegSettings(method="paper"),
    "default": LegSettings(),
}


class Trial(NamedTuple):
    """One person's answers, by method."""

    single: dict[str, dict[LegState, Array]]  # to each scenario's 100 samples
    composite: dict[str, Array]
    composite_truth: Array


def _walk(actor: Actor) -> None:
    speed = actor.rng.uniform(0.5, 1.0)
    actor.walk_to([[actor.pose.x + 30 * speed, 0.0]], speed)


def _linger(actor: Actor) -> None:
    leg, length = int(actor.rng.integers(2)), actor.rng.uniform(0.35, 0.55)
    actor.step_out(leg, length, 0.0, actor.rng.uniform(1.5, 2.1))


def _sit_and_stand(actor: Actor) -> None:
    actor.sit_down(0.45)
    actor.stand_up()


_REPEATED: dict[LegState, Callable[[Actor], None]] = {
    LegState.STOPPED: lambda actor: actor.stand(30.0),
    LegState.WALKING: _walk,
    LegState.LINGERING: _linger,
    LegState.SIT_STAND: _sit_and_stand,
}
_LABELS = dict(zip(_REPEATED, ("stopped", "walking", "lingering", "sit_down"), strict=True))


def single_states(seed: Sequence[int]) -> dict[LegState, Encounter]:
    """One person does each of the four things for 25 s, on the line of sight."""
    rng = np.random.default_rng(seed)
    build, encounters = _young_adult(rng), {}
    for state, act in _REPEATED.items():
        actor = Actor(build, rng, Pose(2.0, 0.0, 0.0))
        while actor.elapsed < _LEAD_IN + SAMPLES * PERIOD:
            act(actor)
        motion = actor.motion()
        motion = replace(motion, labels=np.full(len(motion.labels), _LABELS[state]))
        encounters[state] = _watch(motion, _LEAD_IN + SAMPLES * PERIOD, rng)
    return encounters


def composite(seed: Sequence[int]) -> Encounter:
    """Walk up, stand, sit, stay, stand up, stand, walk away and stand, to the paper's timing."""
    rng = np.random.default_rng(seed)
    speed = rng.uniform(0.5, 1.0)
    actor = Actor(_young_adult(rng), rng, Pose(1.5 + 7 * speed, 0.0, np.pi))
    actor.stand(10.0)
    actor.walk_to([[1.5, 0.0]], speed)
    actor.stand(34.0 - actor.elapsed)
    actor.sit_down(0.45, 2.0)
    actor.stay_seated(18.0)
    actor.stand_up(2.0)
    actor.stand(18.0)
    actor.walk_to([[1.5 + 9 * speed, 0.0]], speed)
    actor.stand(90.0 - actor.elapsed)
    return _watch(actor.motion(), 90.0, rng)


def trial(seed: Sequence[int]) -> Trial:
    singles, whole = single_states(seed), composite(seed)
    return Trial(
        {
            name: {
                state: answers(leg_classifier(settings), seen)[-SAMPLES:]
                for state, seen in singles.items()
            }
            for name, settings in METHODS.items()
        },
        {name: answers(leg_classifier(settings), whole) for name, settings in METHODS.items()},
        whole.states,
    )


def step_accuracy(answered: Array, truth: LegState, step: int) -> float:
    """Score one step of the paper's tree, on the samples that the steps before it pass on."""
    decided = [LegState.STOPPED, LegState.WALKING, LegState.SIT_STAND][:step]
    passed_on = answered[~np.isin(answered, decided[:-1])]
    right = (passed_on == decided[-1]) == (truth == decided[-1])
    return float(np.sum(right & (passed_on != LegState.UNKNOWN)) / max(len(passed_on), 1))


def aligned(trials: Sequence[Trial], method: str) -> tuple[Array, Array, float]:
    """Return truth and answers from 10 s on, shifted by the method's delay as in the paper."""
    truth = np.array([one.composite_truth for one in trials])
    answered = np.array([one.composite[method] for one in trials])
    first, last = round(10 / PERIOD), truth.shape[1] - 12

    def shifted(samples: int) -> Array:
        return answered[:, first + samples : last + samples]

    shift = max(range(12), key=lambda samples: np.mean(shifted(samples) == truth[:, first:last]))
    return truth[:, first:last].ravel(), shifted(shift).ravel(), shift * PERIOD


def _young_adult(rng: np.random.Generator) -> Build:
    return Build(height=rng.uniform(1.6, 1.88), step_time=rng.uniform(0.52, 0.68))


def _watch(motion: Motion, seconds: float, rng: np.random.Generator) -> Encounter:
    times = np.arange(round(seconds / PERIOD)) * PERIOD
    errors = ErrorTrace(UwbErrors(), seconds, rng).at(times)
    return observe(motion, modules_on(motion.at(times)), times, [ORIGIN] * len(times), errors)
