"""What is measured of one closed-loop run. Several measures are Follow-Bench's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.walker import Track
from sitpaa_ros.sim.world import World

_PERSON_RADIUS = 0.2  # m round the point between the knees
_PERSONAL_ZONE = (0.45, 1.2)  # m between the two circles
_SAMPLE = 5  # steps of the world: Follow-Bench differences at 10 Hz
AT_REST = 0.02  # m/s


class Metrics(NamedTuple):
    gap_errors: Array  # m, at each moment at which the person walks
    path_errors: Array  # m from the person's path, at each moment at which the robot drives on it
    acceleration: float  # mean norm
    jerk: float  # mean norm
    personal_zone: float  # share of the time
    travel: float  # m
    turning: float  # rad
    closest: float  # m between the two circles, at any moment
    closest_driving: float  # the same, while the robot moves, until someone walks into it


def measure(world: World, desired_distance: float) -> Metrics:
    history, wearer = world.history, world.tracks()[0]
    times, robot = np.array(history.times), np.array(history.robot)
    person, distance = wearer.knees, true_gaps(world, wearer)
    driving = np.abs(history.speeds) > AT_REST
    clearance = distance - world.robot.radius - _PERSON_RADIUS
    # Once someone has come up to a robot at rest, their nearness is not the robot's doing.
    untouched = np.cumsum((clearance <= 0) & ~driving) == 0

    # The first metres, up to where the person started, are on nobody's path.
    on_the_path = driving & (np.arange(len(times)) >= _first_pass(robot[:, :2], person[0]))
    path_errors = cKDTree(wearer.places).query(robot[on_the_path, :2])[0]

    dt = _SAMPLE * (times[1] - times[0])
    velocity = np.diff(robot[::_SAMPLE, :2], axis=0) / dt
    acceleration, jerk = (np.diff(velocity, order, axis=0) / dt**order for order in (1, 2))
    return Metrics(
        (distance - desired_distance)[wearer.labels == "walking"],
        path_errors,
        float(np.linalg.norm(acceleration, axis=1).mean()),
        float(np.linalg.norm(jerk, axis=1).mean()),
        float(np.mean((_PERSONAL_ZONE[0] < clearance) & (clearance < _PERSONAL_ZONE[1]))),
        float(np.linalg.norm(np.diff(robot[:, :2], axis=0), axis=1).sum()),
        float(np.abs(np.diff(np.unwrap(robot[:, 2]))).sum()),
        float(clearance.min()),
        float(np.min(clearance[driving & untouched], initial=np.inf)),
    )


def true_gaps(world: World, person: Track) -> Array:
    """Return the distance from the base's origin to the person's knees, at each step."""
    return np.linalg.norm(person.knees - np.array(world.history.robot)[:, :2], axis=1)


def _first_pass(robot: Array, place: Array) -> int:
    travelled = np.cumsum(np.linalg.norm(np.diff(robot, axis=0, prepend=robot[:1]), axis=1))
    return int(np.searchsorted(travelled, np.linalg.norm(place - robot[0])))
