"""What the network sees: the legs' own motion, along and across the line of sight."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.filter import ERRORS, SHADOW
from sitpaa_ros.legs.person import Point
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.tracker import Track

FEATURES = 39
_SHORTEST_STEP = 0.075  # s; faster rounds are gathered, so the network runs at about 10 Hz
_MEMORY_TIMES = np.array([[0.8], [3.0]])  # s
_REST_RADIUS, _REST_TIME = 0.35, 2.5  # m, s


class FeatureStream:
    """The features of one continuous track."""

    def __init__(self, t: float, track: Track) -> None:
        self._start = self._t = t
        self._state = track.filter.state.tolist()
        self._changes = np.zeros((len(_MEMORY_TIMES), 4))
        self._rest = _RestingPlace(t, self._state[:2])
        self._rounds, self._seen, self._surprise = 0, np.zeros(4), np.zeros(4)
        self._jumped = False

    def step(self, ranges: Ranges, track: Track) -> Array | None:
        """Return the next features, scaled to about one, or None if they are not due."""
        self._rounds += 1
        self._seen += np.isfinite(ranges.metres)
        self._surprise += track.filter.surprise
        self._jumped |= track.filter.jumped
        dt = ranges.t - self._t
        if dt < _SHORTEST_STEP:
            return None

        state, before = track.filter.state.tolist(), self._state
        x, y, vx, vy, stride_x, stride_y = state[:6]
        distance = max(math.hypot(x - track.sensor.x, y - track.sensor.y), 0.1)
        sight = Pose(yaw=math.atan2(y - track.sensor.y, x - track.sensor.x))
        bearing = sight.yaw - track.sensor.yaw
        seen = self._seen / self._rounds
        left_a, left_b, right_a, right_b = (self._surprise / np.maximum(self._seen, 1)).tolist()
        moved = sight.to_child(x - before[0], y - before[1])
        stepped = sight.to_child(stride_x - before[4], stride_y - before[5])
        features = [
            *(2 * length / dt for length in moved),
            *(3 * length / dt for length in stepped),
            *self._slow_changes(moved, stepped, state, dt),
            self._rest.nearness(ranges.t, state[:2]),
            *(8 * min(max(error, -0.1), 0.1) for error in _common_errors(state)),
            math.log(0.01 + track.filter.covariance[:2, :2].trace()) + 3,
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
            2 * track.speed,
            2 * track.turn_rate,
            float(self._jumped),
            float(max(state[ERRORS][:2]) > SHADOW),
            float(max(state[ERRORS][2:]) > SHADOW),
            10 * dt,
            math.log(self._rounds),
            math.exp(self._start - ranges.t),
        ]
        self._t, self._state, self._jumped = ranges.t, state, False
        self._rounds, self._seen, self._surprise = 0, np.zeros(4), np.zeros(4)
        return np.array(features, dtype=np.float32).clip(-6, 6)

    def _slow_changes(self, moved: Point, stepped: Point, state: list[float], dt: float) -> Array:
        """Sitting moves the knees by centimetres, which the filter partly takes for drift."""
        both, apart = np.subtract(_common_errors(state), _common_errors(self._state))
        if self._jumped:
            both = apart = 0.0
        change = np.array([moved[0] + both, moved[1] / 2, 2 * (stepped[0] + apart), stepped[1]])
        self._changes = self._changes * np.exp(-dt / _MEMORY_TIMES) + change
        return np.arcsinh(15 * self._changes).ravel()


def _common_errors(state: list[float]) -> tuple[float, float]:
    """Return the error that both legs share, and half of that by which they differ."""
    left_a, left_b, right_a, right_b = state[ERRORS]
    return (left_a + left_b + right_a + right_b) / 4, (left_a + left_b - right_a - right_b) / 4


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
