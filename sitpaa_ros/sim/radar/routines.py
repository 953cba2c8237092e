"""Random sequences of what people do in a room, to train on."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.mannerisms import with_mannerisms

_ROOM = (1.2, -1.6), (4.8, 1.6)  # m: the corners of the floor that people walk on


def routine(rng: np.random.Generator, seconds: float, build: Build | None = None) -> Motion:
    """Return about `seconds` of walking, standing, sitting, stooping, falling and lying."""
    x, y = rng.uniform(*_ROOM)
    actor = Actor(build or Build.random(rng), rng, Pose(x, y, rng.uniform(-3, 3)))
    acts = _walk, _stand, _sit, _stoop, _fall, _lie_down
    while actor.elapsed < seconds:
        acts[rng.choice(len(acts), p=(0.27, 0.25, 0.22, 0.1, 0.14, 0.02))](actor)
    return with_mannerisms(actor.motion(), rng)


def _walk(actor: Actor) -> None:
    goal = actor.rng.uniform(*_ROOM)
    if np.hypot(*(goal - actor.pose[:2])) > 0.7:
        actor.walk_to(goal[None], actor.build.speed * actor.rng.uniform(0.5, 1.25))


def _stand(actor: Actor) -> None:
    rng = actor.rng
    if rng.random() < 0.35:
        actor.linger(rng.uniform(2, 5))
    else:
        actor.stand(rng.uniform(2, 9), sway=rng.uniform(0.002, 0.03))


def _sit(actor: Actor) -> None:
    rng = actor.rng
    if rng.random() < 0.6:
        actor.turn(rng.uniform(-3, 3))
    for _ in range(rng.choice([1, 3], p=(0.85, 0.15))):
        actor.sit_down()
        actor.stay_seated(rng.exponential(2.5) + 0.3, fidget=rng.choice([0.0, 0.01, 0.05]))
        if rng.random() < 0.1:
            _fall(actor)
        else:
            actor.stand_up()


def _stoop(actor: Actor) -> None:
    rng = actor.rng
    (actor.squat if rng.random() < 0.5 else actor.bend)(rng.exponential(1.0) + 0.1)


def _fall(actor: Actor, seconds: float | None = None) -> None:
    rng = actor.rng
    if actor.posture == "upright" and rng.random() < 0.4:  # trip in mid-stride
        _walk(actor)
        actor.cut(0.8)
    actor.fall(seconds=seconds)
    actor.lie(rng.uniform(1.0, 5))
    actor.get_up()


def _lie_down(actor: Actor) -> None:
    _fall(actor, actor.rng.uniform(2.0, 3.0))
