"""One simulated person's trials: their sound is received once, and each method judges it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.acoustic.judge import Judge
from sitpaa_ros.acoustic.method import Method, Sample
from sitpaa_ros.acoustic.receiver import Hop, Receiver
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.acoustic.splitter import longest_movement
from sitpaa_ros.models.acoustic import trained_method
from sitpaa_ros.sim.acoustic import takes
from sitpaa_ros.sim.acoustic.draw import Draw
from sitpaa_ros.sim.acoustic.microphone import Microphone
from sitpaa_ros.sim.acoustic.performance import OTHER_MOVEMENTS
from sitpaa_ros.sim.acoustic.scene import Scene
from sitpaa_ros.sim.acoustic.sitting import Sitting, Spell

DEFAULT, PAPER, UNCALIBRATED = "default", "paper", "default, no empty scene"
_HOLD = 6.0  # s, of a posture
_FIDGET_SHARE = 0.25  # of the postures are followed by a fidget
_LEAD = 3.2  # s of sitting before an action


@dataclass(frozen=True)
class Person:
    """Somebody whom training never saw. What is None is drawn at random."""

    seed: tuple[int, ...]
    settings: AcousticSettings
    methods: tuple[str, ...] = (DEFAULT, PAPER)
    shots: tuple[int, ...] = (0,)  # numbers of examples to enrol with
    rounds: int = 1  # through every posture and action
    desk: bool = True
    distance: float | None = None  # m
    angle: float | None = None  # degrees
    clothing: str | None = None
    room: str | None = None
    noise: float | None = None  # dB below the direct path

    def scene(self, rng: np.random.Generator) -> Scene:
        draw = Draw(rng, held_out=True)
        scene = Scene.random(draw, clothing=self.clothing, room=self.room, desk=self.desk)
        return replace(
            scene,
            distance=self.distance or scene.distance,
            angle=scene.angle if self.angle is None else np.radians(self.angle),
            device=replace(
                scene.device, signal_to_noise=self.noise or scene.device.signal_to_noise
            ),
        )


class Outcome(NamedTuple):
    method: str
    shots: int
    truth: str
    answer: str
    place: int = 0  # of a posture in its sitting


_Methods = Mapping[tuple[str, int], Method]


def outcomes(person: Person) -> list[Outcome]:
    """Each method must choose, however unsure. `unknown` and a missed action are wrong answers."""
    rng = np.random.default_rng(person.seed)
    scene = person.scene(rng)
    empty_scene = takes.calibration(scene, rng)
    # Sitting down anew for each round keeps the chair's exact place out of what is learned.
    rounds = [list(_examples(scene.reseated(rng), rng)) for _ in range(max(person.shots))]
    methods = {}
    for name in person.methods:
        settings = replace(person.settings, method="paper" if name == PAPER else "profile")
        trained = trained_method(settings, None if name == UNCALIBRATED else empty_scene)
        for shots in person.shots:
            methods[name, shots] = trained.adapted([one for made in rounds[:shots] for one in made])
    results = list(_postures(scene.reseated(rng), methods, person.rounds, rng))
    for action in labels.ACTIONS * person.rounds:
        results += _action(scene.reseated(rng), methods, action, rng)
    return results


def refusals(person: Person) -> list[Outcome]:
    """Try the default on scenes with no posture to name, and on a movement that is no action."""
    rng = np.random.default_rng(person.seed)
    scene = person.scene(rng)
    method = trained_method(person.settings, takes.calibration(scene, rng))
    results = list(_action(scene, {(DEFAULT, 0): method}, rng.choice(OTHER_MOVEMENTS), rng))
    for reason in labels.PRESENCES[1:]:
        judge = Judge(method, least_confidence=0.0)
        _hear(judge, Receiver(RATE).hops(0.0, takes.absence(scene, reason, _HOLD, rng).sound(rng)))
        results.append(Outcome(DEFAULT, 0, reason, judge.decide().seated_posture))
    return results


def _spells(scene: Scene, rounds: int, rng: np.random.Generator) -> Iterator[Spell]:
    """Go through the postures in a random order, starting in the first."""
    first, *rest = (str(name) for _ in range(rounds) for name in rng.permutation(scene.postures))
    sitting = Sitting(scene, rng, first)
    yield sitting.stay(_HOLD)
    for name in rest:
        fidgets = [sitting.fidget(2.0).responses] if rng.random() < _FIDGET_SHARE else []
        spell = sitting.change(_HOLD, name)
        yield spell._replace(responses=np.concatenate([*fidgets, spell.responses]))


def _postures(
    scene: Scene, methods: _Methods, rounds: int, rng: np.random.Generator
) -> Iterator[Outcome]:
    """One unbroken sitting, which is scored at the end of each hold."""
    microphone, receiver = Microphone(scene.device, rng), Receiver(RATE)
    judges = {key: Judge(method, least_confidence=0.0) for key, method in methods.items()}
    t = 0.0
    for place, spell in enumerate(_spells(scene, rounds, rng)):
        samples = microphone.samples(spell.responses)
        hops, t = receiver.hops(t, samples), t + len(samples) / RATE
        for key, judge in judges.items():
            _hear(judge, hops)
            yield Outcome(*key, spell.posture, judge.decide().seated_posture, place)


def _action(
    scene: Scene, methods: _Methods, name: str, rng: np.random.Generator
) -> Iterator[Outcome]:
    hops = Receiver(RATE).hops(0.0, takes.movement(scene, name, _LEAD, rng).sound(rng))
    for key, method in methods.items():
        judge = Judge(method, least_confidence=0.0)
        _hear(judge, [hop for hop in hops if hop.t < _LEAD])
        judge.decide()  # an objection to the person's presence also keeps their action unnamed
        _hear(judge, [hop for hop in hops if hop.t >= _LEAD])
        yield Outcome(*key, name, judge.decide().action)


def _hear(judge: Judge, hops: Sequence[Hop]) -> None:
    for hop in hops:
        judge.hear(hop)


def _examples(scene: Scene, rng: np.random.Generator) -> Iterator[Sample]:
    microphone = Microphone(scene.device, rng)
    for spell in _spells(scene, 1, rng):
        yield Sample(spell.posture, microphone.referred(spell.responses))
    for name in labels.ACTIONS:
        take = takes.movement(scene.reseated(rng), name, 1.0, rng)
        if (movement := longest_movement(take.referred(rng))) is not None:
            yield Sample(name, movement)
