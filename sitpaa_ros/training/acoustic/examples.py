"""Labelled features of simulated people, for every network at once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic import features, labels, paper
from sitpaa_ros.acoustic.history import history_features
from sitpaa_ros.acoustic.profiles import CHIRP_RATE, without_glitches
from sitpaa_ros.acoustic.splitter import REMEMBERED, Episode, Splitter, hops_of, longest_movement
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.acoustic import ACTION, PAPER_ACTION, PAPER_POSTURE, POSTURE, PRESENCE
from sitpaa_ros.sim.acoustic import takes
from sitpaa_ros.sim.acoustic.draw import Draw
from sitpaa_ros.sim.acoustic.microphone import Microphone
from sitpaa_ros.sim.acoustic.performance import OTHER_MOVEMENTS
from sitpaa_ros.sim.acoustic.scene import Scene
from sitpaa_ros.sim.acoustic.sitting import Sitting

_HOLDS = 1.6, 9.0  # s
_FIDGET_SHARE = 0.25
_STALE_SHARE = 0.3  # of the empty scenes were recorded on another day
_ROBOT_SHARE = 0.15
_META_SHARE = 0.1  # of the people do everything twice: once to adapt to and once to be scored on
_MOST_SPELLS = 10 * REMEMBERED


class Example(NamedTuple):
    kind: str  # of the model that learns from it
    labels: tuple[str | None, ...]  # one, or one for each episode; None in mid-movement
    features: Array
    repeat: int = 0  # or 1


def simulated_examples(seed: tuple[int, int]) -> list[Example]:
    """Return the examples of one person, in one room, with one device."""
    rng = np.random.default_rng(seed)
    scene = Scene.random(Draw(rng, held_out=False), desk=rng.random() > _ROBOT_SHARE)
    made = list(_absences(scene, rng))
    for repeat in range(1 + (rng.random() < _META_SHARE)):
        examples = [*_sitting(scene.reseated(rng), rng), *_movements(scene, rng)]
        made += [example._replace(repeat=repeat) for example in examples]
    return [example._replace(features=example.features.astype(np.float16)) for example in made]


def _sitting(scene: Scene, rng: np.random.Generator) -> Iterator[Example]:
    sitting, splitter, microphone = Sitting(scene, rng), Splitter(), Microphone(scene.device, rng)
    truth: list[str | None] = []  # for each chirp
    episodes: dict[Episode, None] = {}
    for number in range(_MOST_SPELLS):
        act = sitting.fidget if rng.random() < _FIDGET_SHARE else sitting.change
        spell = (act if number else sitting.stay)(rng.uniform(*_HOLDS))
        truth += [None] * spell.moving + [spell.posture] * (len(spell.responses) - spell.moving)
        for hop in hops_of(microphone.referred(spell.responses)):
            splitter.step(hop)
        episodes |= dict.fromkeys(splitter.past)
        if len(episodes) >= REMEMBERED - 1 and splitter.is_settled:
            break
    else:
        return
    kept = (*episodes, splitter.episodes()[-1])[:REMEMBERED]
    # A movement has begun a little before it is noticed.
    names = tuple(truth[episode.end - CHIRP_RATE // 2] for episode in kept)
    empty_scene = takes.calibration(scene, rng)
    stale = takes.calibration(replace(scene, room=scene.room.rearranged(rng)), rng)
    yield Example(
        POSTURE,
        names,
        history_features(kept, stale if rng.random() < _STALE_SHARE else empty_scene),
    )
    for name, episode in zip(names, kept, strict=True):
        yield Example(PRESENCE, (labels.SEATED,), episode.features)
        yield Example(PAPER_POSTURE, (name,), paper.posture_features((episode,), empty_scene))


def _movements(scene: Scene, rng: np.random.Generator) -> Iterator[Example]:
    for name in (*labels.ACTIONS, rng.choice(OTHER_MOVEMENTS)):
        take = takes.movement(scene.reseated(rng), name, 0.7, rng)
        if (responses := longest_movement(take.referred(rng))) is None:
            continue
        label = name if name in labels.ACTIONS else labels.OTHER_MOVEMENT
        yield Example(ACTION, (label,), features.action_features(responses))
        if name in labels.ACTIONS:
            yield Example(PAPER_ACTION, (name,), paper.action_features(responses))


def _absences(scene: Scene, rng: np.random.Generator) -> Iterator[Example]:
    for reason in labels.PRESENCES[1:]:
        take = takes.absence(scene, reason, rng.uniform(2.0, 8.0), rng)
        responses = without_glitches(take.referred(rng))
        for stretch in (responses, responses[len(responses) // 2 :]):
            yield Example(PRESENCE, (reason,), features.stillness_features(stretch))
