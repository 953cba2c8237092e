"""A movement in front of a simulated radar: on a wall, or on a robot that keeps up with it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import ORIGIN, Array, Pose, clip, wrap
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.sim.radar.sensor import Imperfections, RadarSensor


class Shot(NamedTuple):
    t: float
    frame: Frame
    pose: Pose  # of the base
    joints: Array
    label: str


def staged(motion: Motion, rng: np.random.Generator) -> Motion:
    """Turn a movement at random, and centre it a few metres ahead of the origin."""
    turned = motion.placed(Pose(0.0, 0.0, rng.uniform(-np.pi, np.pi)))
    path = turned.joint("pelvis")[:, :2]
    low, high = path.min(axis=0), path.max(axis=0)
    middle = (low + high) / 2
    ahead = max(rng.uniform(2.0, 3.5), 1.2 + (high[0] - low[0]) / 2)
    return turned.placed(Pose(ahead - middle[0], rng.uniform(-0.8, 0.8) - middle[1], 0.0))


def filmed(
    motion: Motion,
    settings: RadarBridgeSettings,
    rng: np.random.Generator,
    imperfections: Imperfections | None = None,
    *,
    tracks: bool = False,
) -> Iterator[Shot]:
    """Yield each frame that a radar with these settings would send."""
    sensor = RadarSensor(Mount.of(settings), rng, imperfections, tracks=tracks)
    times = np.arange(0.0, motion.duration, settings.frame_period)
    bodies, labels = motion.at(times), motion.labels[motion.frame(times)]
    poses = [ORIGIN] * len(times)
    if settings.on_robot and len(times):
        poses = list(_chase(bodies[:, 0], settings.frame_period, rng))
    for t, joints, pose, label in zip(times.tolist(), bodies, poses, labels, strict=True):
        yield Shot(t, sensor.frame(t, [joints], pose), pose, joints, str(label))


def _chase(path: Array, dt: float, rng: np.random.Generator) -> Iterator[Pose]:
    """Drive after the true position. This stands in for the follower, and never reverses."""
    gap, bearing = rng.uniform(1.3, 2.2), rng.uniform(-np.pi, np.pi)
    travel = path[min(round(3 / dt), len(path) - 1)] - path[0]
    if math.hypot(*travel[:2]) > 0.5:  # start behind a walker, not in their way
        bearing = math.atan2(travel[1], travel[0]) + rng.uniform(-0.8, 0.8)
    pose, v = Pose(*Pose(path[0, 0], path[0, 1], bearing).to_parent(-gap, 0.0), bearing), 0.0
    for x, y, _ in path.tolist():
        yield pose
        ahead, left = pose.to_child(x, y)
        error = wrap(math.atan2(left, ahead))
        wanted = min(max(1.5 * (math.hypot(ahead, left) - gap - 0.1) * math.cos(error), 0.0), 1.3)
        v += min(max((wanted if wanted > 0.05 else 0.0) - v, -1.5 * dt), dt)
        pose = pose.driven(v, clip(2.5 * error, 1.5) if abs(error) > 0.15 else 0.0, dt)
