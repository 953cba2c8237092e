"""What the network sees: the legs' own motion, along and across the line of sight."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.knees import BIASES, ERRORS, SHADOW, STATE_SIZE, Knees
from sitpaa_ros.legs.person import Point
from sitpaa_ros.legs.ranges import LINKS, Ranges

_AXES = "along", "across"
_PROGRESS_TIMES = 2, 4, 7  # s
# A model names those that it takes. Users' models rest on them: add, but never change or remove.
FEATURES = (
    *(f"{what}_{axis}" for what in ("moved", "stepped") for axis in _AXES),
    *(
        f"{what}_{axis}_{span}"
        for span in ("lately", "slowly")
        for what in ("moved", "stepped")
        for axis in _AXES
    ),
    *("near_resting_place", "common_error", "leg_error", "variance"),
    *(f"{what}_{axis}" for what in ("velocity", "stride") for axis in _AXES),
    *(f"innovation_{what}" for what in ("common", "legs", "antennas", "crossed")),
    *(f"heard_{link}" for link in LINKS),
    *("distance", "bearing_cos", "bearing_sin", "sensor_speed", "sensor_turn_rate"),
    *("jumped", "left_shadowed", "right_shadowed", "interval", "rounds", "newness"),
    *("swing", "witnessed"),
    *(f"progress_{what}_{span}s" for span in _PROGRESS_TIMES for what in (*_AXES, "length")),
)
UNNAMED_FEATURES = FEATURES[:39]  # what a model takes that names none
_SHORTEST_STEP = 0.075  # s; faster rounds are gathered, so the network runs at about 10 Hz
_MEMORY_TIMES = np.array([[0.8], [3.0]])  # s
_REST_RADIUS, _REST_TIME = 0.35, 2.5  # m, s


class FeatureStream:
    """The features of one continuous track."""

    def __init__(self, t: float, knees: Knees) -> None:
        self._start = self._t = t
        self._change = np.zeros(STATE_SIZE)
        self._changes = np.zeros((len(_MEMORY_TIMES), 4))
        self._rest = _RestingPlace(t, knees.state[:2].tolist())
        self._progress = _Progress(t)
        self._rounds, self._seen, self._innovation = 0, np.zeros(4), np.zeros(4)
        self._jumped = False

    def step(self, ranges: Ranges, knees: Knees) -> Array | None:
        """Return the next features, scaled to about one, or None if they are not due."""
        self._rounds += 1
        self._seen += np.isfinite(ranges.metres)
        self._innovation += knees.innovation
        self._change += knees.change
        self._jumped |= knees.jumped
        dt = ranges.t - self._t
        if dt < _SHORTEST_STEP:
            return None

        state, change = knees.state.tolist(), self._change.tolist()
        x, y, vx, vy, stride_x, stride_y = state[:6]
        distance = max(math.hypot(x - knees.sensor.x, y - knees.sensor.y), 0.1)
        sight = Pose(yaw=math.atan2(y - knees.sensor.y, x - knees.sensor.x))
        bearing = sight.yaw - knees.sensor.yaw
        seen = self._seen / self._rounds
        left_a, left_b, right_a, right_b = (self._innovation / np.maximum(self._seen, 1)).tolist()
        moved = sight.to_child(change[0], change[1])
        stepped = sight.to_child(change[4], change[5])
        features = [
            *(2 * length / dt for length in moved),
            *(3 * length / dt for length in stepped),
            *self._slow_changes(moved, stepped, change, dt),
            self._rest.nearness(ranges.t, state[:2]),
            *(8 * min(max(error, -0.1), 0.1) for error in _common_errors(state)),
            math.log(0.01 + knees.variance) + 3,
            *sight.to_child(2 * vx, 2 * vy),
            *sight.to_child(8 * stride_x, 8 * stride_y),
            5 * (left_a + left_b + right_a + right_b),
            5 * (left_a + left_b - right_a - right_b),
            5 * (left_a - left_b + right_a - right_b),
            5 * (left_a - left_b - right_a + right_b),
            *seen.tolist(),
            math.log(distance),
            math.cos(bearing),
            math.sin(bearing),
            2 * knees.speed,
            2 * knees.turn_rate,
            float(self._jumped),
            float(max(state[ERRORS : ERRORS + 2]) > SHADOW),
            float(max(state[ERRORS + 2 : BIASES]) > SHADOW),
            10 * dt,
            math.log(self._rounds),
            math.exp(self._start - ranges.t),
            20 * knees.swing,
            float(knees.witnessed),
            *self._progress.step(ranges.t, (change[0], change[1]), sight),
        ]
        self._t, self._change, self._jumped = ranges.t, np.zeros(STATE_SIZE), False
        self._rounds, self._seen, self._innovation = 0, np.zeros(4), np.zeros(4)
        return np.array(features, dtype=np.float32).clip(-6, 6)

    def _slow_changes(self, moved: Point, stepped: Point, change: list[float], dt: float) -> Array:
        """Sitting moves the knees by centimetres, which the filter partly takes for drift."""
        both, apart = (0.0, 0.0) if self._jumped else _common_errors(change)
        news = np.array([moved[0] + both, moved[1] / 2, 2 * (stepped[0] + apart), stepped[1]])
        self._changes = self._changes * np.exp(-dt / _MEMORY_TIMES) + news
        return np.arcsinh(15 * self._changes).ravel()


def _common_errors(state: list[float]) -> tuple[float, float]:
    """Return the error that both legs share, and half of that by which they differ."""
    left_a, left_b, right_a, right_b = state[ERRORS:BIASES]
    return (left_a + left_b + right_a + right_b) / 4, (left_a + left_b - right_a - right_b) / 4


class _Progress:
    """How far the last seconds have led. A slow walk adds up, and a shuffle does not."""

    def __init__(self, t: float) -> None:
        self._x = self._y = 0.0
        self._pasts = [deque([(t, 0.0, 0.0)]) for _ in _PROGRESS_TIMES]

    def step(self, t: float, moved: Point, sight: Pose) -> list[float]:
        self._x, self._y = self._x + moved[0], self._y + moved[1]
        features: list[float] = []
        for span, past in zip(_PROGRESS_TIMES, self._pasts, strict=True):
            past.append((t, self._x, self._y))
            while t - past[0][0] > span + _SHORTEST_STEP / 2:
                past.popleft()
            along, across = sight.to_child(self._x - past[0][1], self._y - past[0][2])
            # Linear for a shuffle, and flat for a brisk walk, which needs no such help.
            lengths = along, across, math.hypot(along, across)
            features += [3 * math.tanh(length) for length in lengths]
        return features


class _RestingPlace:
    """Where the person last stayed a while. Who comes back to it is likely to sit down again."""

    def __init__(self, t: float, place: list[float]) -> None:
        self._place = self._visited = place
        self._since = t

    def nearness(self, t: float, place: list[float]) -> float:
        if math.dist(place, self._visited) > _REST_RADIUS:
            self._visited, self._since = place, t
        elif t - self._since > _REST_TIME:
            self._place = self._visited
        return 2 * math.exp(-math.dist(place, self._place) / 0.6)
