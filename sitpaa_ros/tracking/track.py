"""The one kind of track, and the Kalman filter's steps on it.

A bystander is one track. The wearer is several, each a weighted hypothesis.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.knees import CENTRE, STATE_SIZE, VELOCITY

TRACK = np.dtype(
    [
        ("mean", "f8", STATE_SIZE),
        ("covariance", "f8", (STATE_SIZE, STATE_SIZE)),
        ("id", "i8"),  # hypotheses that descend from one seed share it
        ("seen", "f8"),  # when a scan or the radar last saw it
        ("shown", "f8"),  # when what they saw last had the shape or the motion of a person
        ("moved", "f8"),  # when it last had the motion
        ("sightings", "f8"),  # how many, each counted by what it shows of a person
        ("moves", "f8"),  # how many of those showed it moving
        ("weight", "f8"),  # the logarithm of its odds against the likeliest hypothesis
        ("swapped", "i8"),  # 1 if it takes antenna a to be the right one
        ("changing", "i8"),  # a bit for each link whose shadow changed in the last round
        ("before", "f8", STATE_SIZE),  # the mean after the round before
        ("innovation", "f8", 4),
        ("sway", "f8", 4),  # the stride's x and y through the fast and the slow low-pass filter
        ("swing", "f8"),  # m: how far the knees have lately swung along the line of sight
        ("leading", "f8"),  # 1 while the left knee is the farther one, and -1 the right
        ("steps", "f8", 3),  # when the knees last passed each other, the latest first
    ]
)
Track = Any  # one record of TRACK

GATE = 9.2  # chi-squared with two degrees of freedom: 99% of true detections lie inside
LATELY = 0.35  # s for which a sighting by a scan or the radar vouches for a track
_ACCELERATION_DENSITY = 0.5  # m^2/s^3; people reach 1 m/s within a second or two


@compiled
def predict_motion(track: Track, dt: float) -> None:
    """Move on at a constant velocity."""
    mean, covariance = track.mean, track.covariance
    for axis in range(2):
        place, speed = CENTRE + axis, VELOCITY + axis
        mean[place] += dt * mean[speed]
        for other in range(STATE_SIZE):
            covariance[place, other] += dt * covariance[speed, other]
        for other in range(STATE_SIZE):
            covariance[other, place] += dt * covariance[other, speed]
        noise = _ACCELERATION_DENSITY * dt
        covariance[place, place] += noise * dt**2 / 3
        covariance[place, speed] += noise * dt / 2
        covariance[speed, place] += noise * dt / 2
        covariance[speed, speed] += noise


@compiled
def correct(track: Track, jacobian: Array, innovation: float, variance: float) -> float:
    """Take one scalar measurement. Return its squared Mahalanobis distance."""
    mean, covariance = track.mean, track.covariance
    shared = np.zeros(STATE_SIZE)
    for column in range(STATE_SIZE):
        if jacobian[column]:
            for row in range(STATE_SIZE):
                shared[row] += covariance[column, row] * jacobian[column]
    for row in range(STATE_SIZE):
        variance += jacobian[row] * shared[row]
    for row in range(STATE_SIZE):
        mean[row] += shared[row] * innovation / variance
        for column in range(STATE_SIZE):
            covariance[row, column] -= shared[row] * shared[column] / variance
    return innovation**2 / variance


@compiled
def place_at(track: Track, lead: float) -> tuple[float, float]:
    """Return the place at a measurement's time, which is `lead` seconds after the track's."""
    mean = track.mean
    return mean[CENTRE] + lead * mean[VELOCITY], mean[CENTRE + 1] + lead * mean[VELOCITY + 1]


@compiled
def gate_distance(track: Track, lead: float, x: float, y: float, spread: float) -> float:
    """Return a detection's squared Mahalanobis distance, which `GATE` bounds."""
    expected_x, expected_y = place_at(track, lead)
    dx, dy, covariance = x - expected_x, y - expected_y, track.covariance
    noise = spread**2 + lead**2 * covariance[VELOCITY, VELOCITY]
    xx, xy, yy = covariance[0, 0] + noise, covariance[0, 1], covariance[1, 1] + noise
    return (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy)


@compiled
def correct_place(track: Track, lead: float, x: float, y: float, error: float) -> float:
    """Take a detection of the centre. Return its squared Mahalanobis distance."""
    distance = 0.0
    for axis, measured in enumerate((x, y)):
        jacobian = np.zeros(STATE_SIZE)
        jacobian[CENTRE + axis], jacobian[VELOCITY + axis] = 1.0, lead
        distance += correct(track, jacobian, measured - place_at(track, lead)[axis], error**2)
    return distance


@compiled
def start(track: Track, x: float, y: float, error: float) -> None:
    """Begin a zeroed record at a place, at rest or at any walking speed."""
    track.mean[CENTRE], track.mean[CENTRE + 1] = x, y
    for axis in range(2):
        track.covariance[CENTRE + axis, CENTRE + axis] = error**2
        track.covariance[VELOCITY + axis, VELOCITY + axis] = 0.7**2
    track.seen = track.shown = track.moved = -math.inf


@compiled
def with_room(tracks: Array, more: int) -> Array:
    result = np.zeros(len(tracks) + more, tracks.dtype)
    for index in range(len(tracks)):
        result[index] = tracks[index]
    return result
