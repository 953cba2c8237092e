"""Open-loop recordings for training and scoring: a movement, seen by a still or a moving robot."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array, Pose, clip, wrap
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.sim.uwb import ErrorTrace, UwbErrors, true_ranges

STATE_OF_LABEL = {
    "stopped": LegState.STOPPED,
    "seated": LegState.STOPPED,
    "walking": LegState.WALKING,
    "lingering": LegState.LINGERING,
    "sit_down": LegState.SIT_STAND,
    "stand_up": LegState.SIT_STAND,
}


@dataclass(frozen=True)
class Encounter:
    rounds: list[Ranges]
    robot: list[Pose]  # its odometry at each round
    labels: Array  # the motion's label at each round

    @property
    def times(self) -> Array:
        return np.array([ranges.t for ranges in self.rounds])

    @property
    def states(self) -> Array:
        """The true state at each round; unknown where the label is none of the four."""
        return np.array([STATE_OF_LABEL.get(label, LegState.UNKNOWN) for label in self.labels])


def observe(
    motion: Motion, modules: Array, times: Array, robot: list[Pose], errors: Array
) -> Encounter:
    """Range to `modules` (a pair per round) from the robot's poses, to the centimetre."""
    distances = np.array([true_ranges(*seen) for seen in zip(modules, robot, strict=True)])
    measured = np.round(distances + errors, 2).tolist()
    rounds = [Ranges.of(*timed) for timed in zip(times.tolist(), measured, strict=True)]
    return Encounter(rounds, robot, motion.labels[motion.frame(times)])


def encounter(
    motion: Motion,
    modules: Array,
    times: Array,
    rng: np.random.Generator,
    errors: UwbErrors,
    *,
    moving: bool,
) -> Encounter:
    """Watch from any side, 1 to 3 m from the nearest point of the person's path."""
    path = modules.mean(axis=1)[:, :2]
    robot = _roaming(path, times, rng) if moving else [_viewpoint(path, rng)] * len(times)
    trace = ErrorTrace(errors, float(times[-1]), rng)
    return observe(motion, modules, times, robot, trace.at(times))


def _viewpoint(path: Array, rng: np.random.Generator) -> Pose:
    yaw = rng.uniform(-math.pi, math.pi)
    along, across = np.array([Pose(yaw=yaw).to_child(*point) for point in path.tolist()]).T
    distance = rng.uniform(1.0, 3.0)
    aside = across.mean() + distance * rng.uniform(-0.4, 0.4)
    return Pose(*Pose(yaw=yaw).to_parent(along.min() - distance, aside), yaw)


def _roaming(path: Array, times: Array, rng: np.random.Generator) -> list[Pose]:
    """Drive to and fro near the person, whatever they do, so that the motion gives no hint."""
    gap, top_speed, gain = rng.uniform(1.2, 2.5), rng.uniform(0.4, 1.4), rng.uniform(0.5, 1.5)
    surge, weave = rng.uniform(0.1, 0.5), rng.uniform(0.1, 0.6)
    (surge_rate, weave_rate), phases = rng.uniform(0.5, 1.8, 2), rng.uniform(0, math.tau, 2)
    pose = _viewpoint(path[:1], rng)
    poses, v, w = [pose], 0.0, 0.0
    for t, dt, person in zip(times[1:], np.diff(times), path[1:].tolist(), strict=True):
        x, y = pose.to_child(*person)
        bearing, error = wrap(math.atan2(y, x)), math.hypot(x, y) - gap
        wanted_v = gain * error * math.cos(bearing) + surge * math.sin(surge_rate * t + phases[0])
        wanted_w = 1.5 * bearing + weave * math.sin(weave_rate * t + phases[1])
        v += clip(min(max(wanted_v, -0.7), top_speed) - v, dt)
        w += clip(clip(wanted_w, 1.2) - w, 2.5 * dt)
        poses.append(pose := pose.driven(v, w, dt))
    return poses
