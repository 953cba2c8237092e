"""Open-loop recordings for training and scoring: a movement, seen by a still or a moving robot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.config import Config
from sitpaa_ros.geometry import ORIGIN, Array, Pose, clip, wrap
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.sim.flesh import GIRTHS
from sitpaa_ros.sim.laser import Laser
from sitpaa_ros.sim.obstruction import Obstruction
from sitpaa_ros.sim.ranging import Ranging
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scanners import ScannerModel
from sitpaa_ros.sim.uwb import ErrorTrace, UwbErrors, true_ranges
from sitpaa_ros.tracking.scan import Scan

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
    scans: Sequence[Scan] = ()  # one at each round, if the robot has a scanner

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
    robot = _poses(modules.mean(axis=1)[:, :2], times, rng, moving)
    trace = ErrorTrace(errors, float(times[-1]), rng)
    return observe(motion, modules, times, robot, trace.at(times))


def encounter_among_posts(
    motion: Motion,
    times: Array,
    rng: np.random.Generator,
    errors: UwbErrors,
    scanner: ScannerModel | None,
    *,
    moving: bool,
) -> Encounter:
    """The same with a world's sensors: one leg shadows the other, and a scan also sees posts."""
    bodies, girths = motion.at(times)[:, None], rng.uniform(*GIRTHS, 1)
    path = bodies[:, 0, 0, :2]
    poses, robot = _poses(path, times, rng, moving), Robot.of(Config())
    places = rng.uniform(path.min(axis=0) - 2, path.max(axis=0) + 2, (rng.integers(12), 2))
    clear = np.linalg.norm(places[:, None] - path, axis=2).min(axis=1) > 0.35
    posts = np.column_stack([places, rng.uniform(0.015, 0.08, len(places))])[clear]
    room = Room(np.empty((0, 4)), posts, 0)
    ranging = Ranging(errors, Obstruction(room, girths, rng), (), float(times[-1]), rng)
    laser = scanner and Laser(scanner, ORIGIN, room, (), rng, [motion.aid])
    rounds, scans = [], []
    for t, pose, body in zip(times.tolist(), poses, bodies, strict=True):
        rounds.append(Ranges.of(t, ranging.measure(t, t, robot.antennas(pose), body)))
        scans += [laser.scan(t, t, pose, body, girths)] if laser else []
    return Encounter(rounds, poses, motion.labels[motion.frame(times)], scans)


def _poses(path: Array, times: Array, rng: np.random.Generator, moving: bool) -> list[Pose]:
    return _roaming(path, times, rng) if moving else [_viewpoint(path, rng)] * len(times)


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
