"""Random sequences of what people do in a room, to train on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sitpaa_ros.body import JOINTS, Motion
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim.people import Actor, Build

_ROOM = (1.2, -1.6), (4.8, 1.6)  # m: the corners of the floor that people walk on


def routine(rng: np.random.Generator, seconds: float, build: Build | None = None) -> Motion:
    """Return about `seconds` of walking, standing, sitting, stooping, falling and lying."""
    actor = Actor(build or Build.random(rng), rng, Pose(*rng.uniform(*_ROOM), rng.uniform(-3, 3)))
    acts = _walk, _stand, _sit, _stoop, _fall, _lie_down
    while actor.elapsed < seconds:
        acts[rng.choice(len(acts), p=(0.3, 0.2, 0.2, 0.12, 0.15, 0.03))](actor)
    motion = actor.motion()
    return replace(motion, joints=_enlivened(motion, rng))


def _walk(actor: Actor) -> None:
    goal = actor.rng.uniform(*_ROOM)
    if np.hypot(*(goal - actor.pose[:2])) > 0.7:
        actor.walk_to([goal])


def _stand(actor: Actor) -> None:
    rng = actor.rng
    if rng.random() < 0.35:
        actor.linger(rng.uniform(2, 5))
    else:
        actor.stand(rng.uniform(2, 9), sway=rng.uniform(0.002, 0.03))


def _sit(actor: Actor) -> None:
    rng = actor.rng
    actor.turn(rng.uniform(-3, 3))
    actor.sit_down()
    actor.stay_seated(rng.exponential(4) + 0.5, fidget=rng.choice([0.0, 0.01, 0.05]))
    if rng.random() < 0.12:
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
    actor.lie(rng.uniform(1.5, 6))
    actor.get_up()


def _lie_down(actor: Actor) -> None:
    _fall(actor, actor.rng.uniform(2.0, 3.0))


def _enlivened(motion: Motion, rng: np.random.Generator) -> Array:
    """Add what the actor lacks: gestures, tremor, a hanging head, and a mattress to land on."""
    joints, fps = motion.joints.copy(), motion.fps

    def wander(seconds: float, *shape: int) -> Array:
        noise = gaussian_filter1d(rng.normal(size=(len(joints), *shape)), seconds * fps, axis=0)
        return noise * np.sqrt(2 * np.sqrt(np.pi) * seconds * fps)

    for side in "left", "right":
        elbow, wrist = JOINTS.index(f"{side}_elbow"), JOINTS.index(f"{side}_wrist")
        busy = np.clip(wander(2.0, 1) + rng.uniform(-1.5, 0.5), 0, 1)
        gesture = busy * (0.15 * wander(0.25, 3) + (0, 0, rng.uniform(0, 0.7)))
        gesture[:, 2] *= np.clip(joints[:, JOINTS.index("neck"), 2], 0.3, 1.0)
        joints[:, wrist] += gesture
        joints[:, elbow] += 0.4 * gesture
    neck, head = joints[:, JOINTS.index("neck")], joints[:, JOINTS.index("head")]
    head += rng.uniform(-0.5, 0.3) * (head - neck)
    joints += rng.exponential(0.004) * wander(rng.uniform(0.05, 0.3), len(JOINTS), 3)
    if rng.random() < 0.5:
        down = np.clip(1 - (neck[:, 2] - 0.2) / 0.6, 0, 1)
        joints[..., 2] += down[:, None] * rng.uniform(0, 0.35)
    return joints
