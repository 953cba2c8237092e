"""Strides: the knees pass each other when a person walks, and a shadow does not imitate that.

Only the swing along the line of sight counts, as two antennas hardly see it sideways.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.legs.knees import CENTRE, STATE_SIZE, STRIDE, VELOCITY
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.track import LATELY, Track, correct

_FAST, _SLOW = 0.08, 0.4  # s: a band-pass filter round the 0.9 Hz of a stride
_FADING = 0.8  # s, so that the swing bridges the moment at which the knees pass
_NOISE = 0.008  # m of swing that the ranges' noise and drift give
_LEAST_STEP = 0.018  # m of swing; a walk at 0.25 m/s gives 0.028
_SHORTEST_STEP, _LONGEST_STEP = 0.25, 1.0  # s
# Nine tenths of recorded walking is slower than this many m/s for each metre of swing.
_SPEED_PER_SWING = 24.0
_SWAY, _FASTEST_WALK = 0.15, 2.0  # m/s
_SPEED_ERROR = 0.045  # m/s by which a second's mean speed may be over its limit


@compiled
def _sight(track: Track, sensor: Point) -> Point:
    dx, dy = track.mean[CENTRE] - sensor[0], track.mean[CENTRE + 1] - sensor[1]
    distance = max(math.hypot(dx, dy), 1e-3)
    return dx / distance, dy / distance


@compiled
def follow_strides(track: Track, t: float, dt: float, sensor: Point) -> None:
    swing, sway = 0.0, track.sway
    for axis, share in enumerate(_sight(track, sensor)):
        sway[axis] += (track.mean[STRIDE + axis] - sway[axis]) * (1 - math.exp(-dt / _FAST))
        sway[axis + 2] += (sway[axis] - sway[axis + 2]) * (1 - math.exp(-dt / _SLOW))
        swing += share * (sway[axis] - sway[axis + 2])
    track.swing = max(abs(swing), track.swing * math.exp(-dt / _FADING))
    speed = math.hypot(track.mean[VELOCITY], track.mean[VELOCITY + 1])
    is_a_step = abs(swing) > max(_LEAST_STEP, speed / (2 * _SPEED_PER_SWING))
    if is_a_step and swing * track.leading <= 0 and t - track.steps[0] > _SHORTEST_STEP:
        track.leading = math.copysign(1.0, swing)
        track.steps[2], track.steps[1], track.steps[0] = track.steps[1], track.steps[0], t


@compiled
def limit_speed(track: Track, t: float, dt: float, sensor: Point, shadowed: bool) -> float:
    """Hold the speed to what the strides can carry. Return the cost of that, in nats.

    Ranges that shorten are believed without strides, unless a known shadow can be fading.
    """
    x, y = _sight(track, sensor)
    carried = min(_SWAY + _SPEED_PER_SWING * max(track.swing - _NOISE, 0.0), _FASTEST_WALK)
    if t - track.seen < LATELY:
        carried = _FASTEST_WALK
    nearing = carried if shadowed else _FASTEST_WALK
    cost, jacobian = 0.0, np.zeros(STATE_SIZE)
    limits = (x, y, -nearing, carried), (-y, x, -_FASTEST_WALK, _FASTEST_WALK)
    for dx, dy, low, high in limits:
        speed = dx * track.mean[VELOCITY] + dy * track.mean[VELOCITY + 1]
        excess = speed - min(max(speed, low), high)
        if excess != 0:
            jacobian[VELOCITY], jacobian[VELOCITY + 1] = dx, dy
            cost += correct(track, jacobian, -excess, _SPEED_ERROR**2 / max(dt, 1e-3)) / 2
    return cost


def present_swing(track: Track, sensor: Point) -> float:
    """Return the band-passed stride along the line of sight, in metres and with its sign."""
    fast_x, fast_y, slow_x, slow_y = track["sway"].tolist()
    x, y = track["mean"][CENTRE : CENTRE + 2].tolist()
    bearing = math.atan2(y - sensor[1], x - sensor[0])
    return float((fast_x - slow_x) * math.cos(bearing) + (fast_y - slow_y) * math.sin(bearing))


def is_striding(track: Track, t: float) -> bool:
    """Tell whether the last three steps came in a row, and the next is not overdue."""
    latest, _, third = track["steps"].tolist()
    return bool(t - latest < _LONGEST_STEP and latest - third < 2 * _LONGEST_STEP)
