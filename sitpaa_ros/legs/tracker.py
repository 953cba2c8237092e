"""Keeping the leg filter on the person: finding them, losing them, and their mirror image."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose, wrap
from sitpaa_ros.legs.filter import CENTRE, ERRORS, SHADOW, VELOCITY, LegFilter
from sitpaa_ros.legs.ranges import Ranges

_KNEE_HEIGHT = 0.55  # m
_LONGEST_COAST = 0.65  # s without ranges that the filter can bridge
_DEEPEST_SHADOW = 2.2  # m; 1.63 is the most that has been measured
_DOUBT_TIME = 0.25  # s for which an impossible error may be an outlier
_PASSING_SPEED = 0.25  # m/s
# Evidence, in m^2/s, that moves the person to the other side. A follower faces its person.
_TO_THE_FRONT, _TO_THE_BACK = 0.8, 5.0


class Track(NamedTuple):
    filter: LegFilter
    sensor: Pose
    speed: float  # the sensor's, m/s
    turn_rate: float  # the sensor's, rad/s
    age: float  # s since both antennas had a range


class LegTracker:
    """A new `Track.filter` means that the person was found afresh."""

    def __init__(self, antenna_height: float) -> None:
        self._height = antenna_height - _KNEE_HEIGHT
        self._filter: LegFilter | None = None
        self._t, self._sensor = math.nan, Pose()
        self._heard = [-math.inf, -math.inf]
        self._impossible_since = math.inf
        self._sweep = 0.0  # m/s at which the sensor's motion carries its view past the person
        self._mirror_evidence = 0.0
        self._forward = 0.0  # m from the antennas' line to the person; negative is behind
        self._closing = 0.0  # m/s at which that last shrank

    def step(self, ranges: Ranges, sensor: Pose) -> Track | None:
        """Return the track, or None while both antennas have not yet had a range together."""
        t, metres = ranges.t, ranges.metres
        dt, before = (t - self._t, self._sensor) if self._filter else (0.0, sensor)
        speed = before.to_child(sensor.x, sensor.y)[0] / dt if dt > 0 else 0.0
        turn_rate = wrap(sensor.yaw - before.yaw) / dt if dt > 0 else 0.0
        self._t, self._sensor = t, sensor

        if self._filter:
            self._filter.predict(dt)
        lost = t - min(self._heard) > _LONGEST_COAST
        if lost and not self._find(ranges, self._shadows_after_gap(ranges), self._ahead()):
            coasting = self._filter
            return Track(coasting, sensor, speed, turn_rate, self._age()) if coasting else None
        for link, measured in enumerate(metres):
            if not math.isnan(measured):
                self._heard[link % 2] = t

        self._update(ranges)
        self._keep_ahead_unless_passing(dt)
        if self._errors_are_impossible():
            self._find(ranges, np.zeros(4), self._ahead())
            self._update(ranges)
        elif self._is_mirrored(dt, speed, turn_rate):
            self._find(ranges, self._shadows(), not self._ahead())
            self._update(ranges)
        return Track(self._current, sensor, speed, turn_rate, self._age())

    @property
    def _current(self) -> LegFilter:
        assert self._filter is not None
        return self._filter

    def _age(self) -> float:
        return self._t - min(self._heard)

    def _ahead(self) -> bool:
        return self._forward >= 0

    def _keep_ahead_unless_passing(self, dt: float) -> None:
        """Beside the antennas, noise alone would carry the track through to the far side."""
        forward, _ = self._sensor.to_child(*self._current.state[CENTRE].tolist())
        if forward < 0 <= self._forward and self._closing < _PASSING_SPEED:
            self._current.reflect(self._sensor)
            forward = -forward
        if forward > 0.6 * math.dist(self._current.state[CENTRE], self._sensor[:2]) and dt > 0:
            # Only here, well ahead, is the motion towards the antennas' line well seen.
            self._closing += ((self._forward - forward) / dt - self._closing) * min(dt / 0.7, 1.0)
        else:
            self._closing *= math.exp(-dt / 3.0)
        self._forward = forward

    def _update(self, ranges: Ranges) -> None:
        antennas = [self._sensor.to_parent(0.0, side * ranges.baseline) for side in (0.5, -0.5)]
        self._current.update(ranges.metres, antennas, self._height)

    def _find(self, ranges: Ranges, shadows: Array, ahead: bool) -> bool:
        """Start a filter at each antenna's shorter range, as a shadow only ever lengthens one."""
        corrected = np.array(ranges.metres) - shadows
        a, b = np.fmin(corrected[:2], corrected[2:]).tolist()
        if math.isnan(a + b):
            return False
        baseline = ranges.baseline
        a, b = min(a, b + baseline), min(b, a + baseline)
        left = (b * b - a * a) / (2 * baseline)
        distance_squared = (a * a + b * b) / 2 - baseline**2 / 4 - self._height**2
        forward = math.sqrt(max(distance_squared - left**2, 0.01))
        self._forward, self._closing = forward if ahead else -forward, 0.0
        position = self._sensor.to_parent(self._forward, left)
        excess = np.nan_to_num(corrected - [a, b, a, b])
        errors = shadows + np.where(excess > 0.5, excess, 0.0)
        self._filter = LegFilter(position, 0.2 + 0.1 * abs(a), errors)
        self._impossible_since, self._mirror_evidence = math.inf, 0.0
        return True

    def _shadows(self) -> Array:
        errors = self._filter.state[ERRORS] if self._filter else np.zeros(4)
        return np.where(errors > SHADOW, errors, 0.0)

    def _shadows_after_gap(self, ranges: Ranges) -> Array:
        """Keep each shadow unless the person is more likely to be where the bare range says."""
        if not self._filter:
            return np.zeros(4)
        expected = math.dist(self._filter.state[CENTRE], self._sensor[:2])
        shadows = self._shadows()
        return np.where(np.array(ranges.metres) - expected < shadows / 2, 0.0, shadows)

    def _errors_are_impossible(self) -> bool:
        """A range that is far too short means that the person was nearer than they seemed."""
        errors = self._current.state[ERRORS].tolist()
        too_short = sum(error < -SHADOW for error in errors)
        if not too_short and min(errors) < _DEEPEST_SHADOW:
            self._impossible_since = math.inf
            return False
        self._impossible_since = min(self._impossible_since, self._t)
        return too_short > 1 or self._t - self._impossible_since > _DOUBT_TIME

    def _is_mirrored(self, dt: float, speed: float, turn_rate: float) -> bool:
        """Two antennas cannot tell ahead from behind, until they turn.

        Then an image on the wrong side seems to race sideways at twice the speed of the sweep.
        """
        x, y = self._sensor.to_child(*self._current.state[CENTRE].tolist())
        vx, vy = Pose(yaw=self._sensor.yaw).to_child(*self._current.state[VELOCITY].tolist())
        distance = max(math.hypot(x, y), 0.1)
        # The sweep is smoothed to lag as the filter's velocity does.
        sweep = distance * turn_rate - speed * y / distance
        self._sweep += (sweep - self._sweep) * min(dt / 0.45, 1.0)
        sideways = (x * vy - y * vx) / distance
        favour = sideways**2 - (2 * self._sweep - sideways) ** 2
        weight = abs(x) / distance  # beside the sensor, both sides are the same place
        self._mirror_evidence = max(
            0.0, self._mirror_evidence * (1 - dt / 4) + favour * weight * dt
        )
        return self._mirror_evidence > (_TO_THE_BACK if x > 0 else _TO_THE_FRONT)
