"""The paper's method: a network over a window of ellipsoids, and a classifier of descents."""

from __future__ import annotations

from collections import deque

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.judge import Model, Verdict
from sitpaa_ros.radar.spot import Scene, Spot

NETWORKS = "lstm", "bilstm", "projected_lstm", "gru"
CLASSIFIERS = "knn", "forest", "svm"
WINDOW = 40  # frames
PERIOD = 0.1  # s; the paper's frame period, to which other rates are brought
AROUND, AFTER = 20, (10, 50)  # frames from the steepest descent
_SMOOTHING = 9  # frames; the paper's spot is the firmware's, which does not jitter as a cloud does
_FALL = 2  # the class


def smoothed(course: Array) -> Array:
    from scipy.ndimage import uniform_filter1d  # 8 MB, which the default method saves

    return uniform_filter1d(course, _SMOOTHING, axis=0, mode="nearest")


def fall_features(course: Array, steepest: int) -> Array:
    """Return peak speed, mean speed afterwards and lowest height, from x, y, z every PERIOD."""
    steps = np.diff(course, axis=0) / PERIOD
    speeds = np.linalg.norm(steps, axis=1)
    around = slice(max(steepest - AROUND, 0), steepest + AROUND)
    after = speeds[min(steepest + AFTER[0], len(speeds) - 1) : steepest + AFTER[1]]
    return np.array([speeds[around].max(), after.mean(), course[around, 2].min()], np.float32)


class EllipsoidWindow:
    """A spot's last WINDOW rows of ellipsoid features. At first, the oldest is repeated."""

    def __init__(self) -> None:
        self._rows: deque[list[float]] = deque(maxlen=WINDOW)

    def add(self, scene: Scene, spot: Spot) -> Array:
        assert spot.ellipsoid is not None
        row = spot.ellipsoid.features(scene.viewpoint)
        self._rows.extend([row] * (1 if self._rows else WINDOW))
        return np.array(self._rows, np.float32)


class PaperJudge:
    """A fall is confirmed 5 s after its steepest descent, when its last feature is complete."""

    def __init__(self, network: Model, classifier: Model) -> None:
        self._network, self._classifier = network, classifier
        self._window = EllipsoidWindow()
        self._course: deque[tuple[float, float, float]] = deque(maxlen=AROUND + AFTER[1] + 1)
        self._next: float | None = None
        self._chances: list[float] = []

    def step(self, scene: Scene, spot: Spot) -> Verdict:
        if self._next is None:
            self._next = scene.t
            self._course.extend([(spot.x, spot.y, spot.z)] * AROUND)
        fell_from = None
        while scene.t >= self._next - PERIOD / 4:
            self._next += PERIOD
            if spot.ellipsoid is not None:
                self._chances = self._network(self._window.add(scene, spot)[None])[0][0].tolist()
            self._course.append((spot.x, spot.y, spot.z))
            fell_from = self._fall() or fell_from
        doubt = "" if self._chances else "no points to fit an ellipsoid to"
        lying = bool(self._chances) and self._chances[_FALL] > 0.5
        return Verdict(self._chances, doubt, lying, fell_from)

    def forget_fall(self) -> None:
        """It tells of each fall once, so there is nothing to forget."""

    def _fall(self) -> float | None:
        if len(self._course) != self._course.maxlen:
            return None
        course = smoothed(np.array(self._course))
        if np.diff(course[: 2 * AROUND + 1, 2]).argmin() != AROUND:
            return None
        chances = self._classifier(fall_features(course, AROUND)[None])[0][0]
        return float(course[:AROUND, 2].max()) if chances.argmax() == _FALL else None
