"""The benchmark's seeded scenarios."""

from __future__ import annotations

import zlib
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.follow.bystanders import crossing
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.recordings.mocap import read_motion
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.skeleton import direction
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.uwb import UwbErrors

_STREAM = 7  # keeps these people apart from those that training draws


def _actor(seed: int, gap: float = 1.2) -> Actor:
    rng = np.random.default_rng([seed, 0, _STREAM])
    actor = Actor(Build.random(rng), rng, Pose(gap, 0.0, 0.0))
    actor.stand(2.0)
    return actor


def route(actor: Actor, legs: int, lengths: tuple[float, float]) -> list[Array]:
    """Straight stretches, joined by corners of 45 to 100 degrees."""
    rng, place, heading, waypoints = actor.rng, np.array(actor.pose[:2]), actor.pose.yaw, []
    for _ in range(legs):
        place = place + rng.uniform(*lengths) * direction(heading)
        waypoints.append(place)
        heading += rng.choice([-1, 1]) * rng.uniform(np.pi / 4, 0.56 * np.pi)
    return waypoints


def tour(seed: int, speeds: tuple[float, float], errors: UwbErrors) -> Scenario:
    """A walk of about 25 m, from rest to rest, round four corners, with a scan."""
    actor = _actor(seed)
    actor.walk_to(route(actor, 5, (3.0, 7.0)), actor.rng.uniform(*speeds))
    return Scenario(actor.motion(), errors, scan=True, seed=seed)


def in_place(seed: int, errors: UwbErrors) -> Scenario:
    """Shuffling, squatting and sitting, without one walk."""
    actor = _actor(seed)
    actor.linger(10.0, radius=0.3)
    actor.squat(actor.rng.uniform(0.5, 2.0))
    actor.stand(1.0)
    actor.sit_down()
    actor.stay_seated(4.0, fidget=0.02)
    actor.stand_up()
    return Scenario(actor.motion(), errors, seed=seed)


def hazards(seed: int, errors: UwbErrors, *, scan: bool = False) -> Scenario:
    """Walks that end in a dead stop, and one that turns back and passes beside the robot."""
    actor = _actor(seed)
    rng = actor.rng
    for _ in range(2):
        actor.walk_to(route(actor, 2, (2.0, 4.0)), rng.uniform(0.4, 1.2), stopping_time=0.15)
        actor.stand(rng.uniform(0.5, 3.0))
    here, heading = np.array(actor.pose[:2]), actor.pose.yaw
    ahead, aside = direction(heading), rng.choice([-1, 1]) * direction(heading + np.pi / 2)
    far = here + rng.uniform(3.0, 4.0) * ahead
    passing = [far + 0.9 * aside - 0.4 * ahead, far + 1.1 * aside - 4.0 * ahead]
    back = passing if rng.random() < 0.5 else [far - 0.45 * ahead]
    actor.walk_to([far, *back], rng.uniform(0.4, 1.2))
    return Scenario(actor.motion(), errors, scan=scan, seed=seed)


def steady_shadow(seed: int, *, scan: bool) -> Scenario:
    """The same hazards, while every range is 0.5 to 1.6 m too long from the start."""
    depth = np.random.default_rng([seed, 1, _STREAM]).uniform(0.5, 1.5)
    return hazards(seed, UwbErrors(bias=(depth, depth + 0.1)), scan=scan)


def recorded(path: Path, errors: UwbErrors) -> Scenario:
    """A recorded person, turned any way, who starts at the gap."""
    seed = zlib.crc32(path.stem.encode())
    motion = read_motion(path).placed(Pose(yaw=np.random.default_rng(seed).uniform(0, 2 * np.pi)))
    return Scenario(motion.placed(Pose(1.2, 0.0)), errors, seed=seed)


def eventful(seed: int) -> Scenario:
    """With the radar: a bystander crosses, and the person may sit and may fall."""
    actor = _actor(seed)
    rng, speed = actor.rng, actor.rng.uniform(0.4, 0.6)
    actor.walk_to(route(actor, 2, (2.5, 3.5)), speed)
    crossing_time = rng.uniform(4.0, actor.elapsed - 2.0)
    if rng.random() < 0.25:
        actor.sit_down()
        actor.stay_seated(2.5)
        actor.stand_up()
    actor.walk_to(route(actor, 1, (2.5, 3.5)), speed)
    if rng.random() < 0.5:
        actor.cut(rng.uniform(1.8, 2.8))
        actor.fall()
        actor.lie(1.0)
    person = actor.motion()
    errors = UwbErrors(shadows=0.02)
    return Scenario(
        person, errors, seed=seed, bystanders=[crossing(person, crossing_time, rng)], radar=True
    )
