"""The baseline: leg-sized clusters of a scan, and one Kalman filter that is told where to start."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.scan import Scan

_GAP, _WIDEST, _FEWEST = 0.13, 0.4, 3  # m, m and returns, as in Leigh's clusters
_GATE, _ERROR = 0.5, 0.08  # m
_ACCELERATION_DENSITY = 1.0  # m^2/s^3


class PlainLegTracker:
    def __init__(self, t: float, place: Point) -> None:
        self._t, self._state = t, np.array([place, (0.0, 0.0)])  # both axes share one covariance
        self._covariance = np.diag([_ERROR**2, 1.0])

    def step(self, scan: Scan) -> Point:
        dt, self._t = scan.t - self._t, scan.t
        transition = np.array([[1.0, dt], [0.0, 1.0]])
        noise = _ACCELERATION_DENSITY * np.array([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]])
        self._state = transition @ self._state
        self._covariance = transition @ self._covariance @ transition.T + noise
        legs = _clusters(scan)
        distances = np.linalg.norm(legs - self._state[0], axis=1)
        nearest = np.argsort(distances)[:2]
        if len(nearest := nearest[distances[nearest] < _GATE]):
            gain = self._covariance[:, :1] / (self._covariance[0, 0] + _ERROR**2)
            self._state += gain * (legs[nearest].mean(axis=0) - self._state[0])
            self._covariance -= gain * self._covariance[0]
        x, y = self._state[0].tolist()
        return x, y


def _clusters(scan: Scan) -> Array:
    readings = scan.readings()
    if readings is None or not np.isfinite(readings).any():
        return np.empty((0, 2))
    points = scan.points(readings, ORIGIN)[np.isfinite(readings)]
    starts = np.append(0, 1 + np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > _GAP))
    ends = np.append(starts[1:], len(points))
    widths = np.hypot(*(points[ends - 1] - points[starts]).T)
    centres = np.add.reduceat(points, starts) / (ends - starts)[:, None]
    return centres[(widths < _WIDEST) & (ends - starts >= _FEWEST)]
