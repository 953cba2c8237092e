"""An extended Kalman filter for two legs, seen through four ranges that each have an error."""

from __future__ import annotations

import itertools
import math
from functools import lru_cache

import numpy as np

from sitpaa_ros.geometry import Array, Pose

# The state: the point between the knees, its velocity, the left knee's offset from it (the right
# knee's is the opposite), and by how much each link reads too long.
CENTRE, VELOCITY, STRIDE, ERRORS = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 10)
_SIZE = 10
_LEG_SIGNS = (1.0, 1.0, -1.0, -1.0)

_RANGE_NOISE = 0.03  # m
_ACCELERATION_DENSITY = 0.5  # m^2/s^3
_STRIDE_SIZE, _STRIDE_TIME = 0.13, 0.8  # m, s
_ERROR_SIZE, _ERROR_TIME = 0.04, 8.0  # m, s

SHADOW = 0.3  # m; a larger error is a body in the way, and lasts until it is seen to end
_SMALLEST_JUMP = 0.17  # m
_SMALLEST_FADE = 0.15  # m by which a shadowed link reads short as its shadow ends
_JUMP_SIGNIFICANCE = 18.0  # chi-squared, one degree of freedom
_SETTLING_TIME = 0.25  # s for which a link that jumped may go on rising or falling
_WIDEST_STRIDE = 0.75  # m between the knees
# Any set of links can be shadowed together.
_LINK_SETS = np.array(list(itertools.product((0.0, 1.0), repeat=4))[1:])


class LegFilter:
    def __init__(self, position: tuple[float, float], spread: float, errors: Array) -> None:
        self.state = np.concatenate([position, np.zeros(4), errors])
        error_sizes = np.where(errors > SHADOW, 0.2, _ERROR_SIZE)
        sizes = [spread, spread, 0.7, 0.7, _STRIDE_SIZE, _STRIDE_SIZE, *error_sizes]
        self.covariance = np.diag(np.square(sizes))
        self.surprise = np.zeros(4)  # m by which each range differed from its prediction
        self.jumped = False
        self._settling = [0.0] * 4
        self._last: tuple[float, ...] = (math.nan,) * 4

    def predict(self, dt: float) -> None:
        transition, noise = _motion_model(round(dt, 3))
        errors = self.state[ERRORS].tolist()
        self.state = transition @ self.state
        self.covariance = transition @ self.covariance @ transition.T + noise
        for link, error in enumerate(errors):
            index = ERRORS.start + link
            if error > SHADOW:
                self.state[index] = error
                self.covariance[index, index] += 0.005 * dt
            if self._settling[link] > 0:
                self._settling[link] -= dt
                self.covariance[index, index] += 0.5 * dt

    def update(
        self, metres: tuple[float, ...], antennas: list[tuple[float, float]], height: float
    ) -> None:
        """Take the ranges from antennas a and b, which are `height` above the knees."""
        x, y, _, _, stride_x, stride_y, *errors = self.state.tolist()
        jacobian, surprise = np.zeros((4, _SIZE)), np.zeros(4)
        for link, measured in enumerate(metres):
            if math.isnan(measured):
                continue
            sign, (antenna_x, antenna_y) = _LEG_SIGNS[link], antennas[link % 2]
            dx, dy = x + sign * stride_x - antenna_x, y + sign * stride_y - antenna_y
            distance = max(math.hypot(dx, dy, height), 1e-3)
            dx, dy = dx / distance, dy / distance
            jacobian[link, :6] = dx, dy, 0.0, 0.0, sign * dx, sign * dy
            jacobian[link, ERRORS.start + link] = 1.0
            surprise[link] = measured - errors[link] - distance

        shared, information = self._innovation(jacobian)
        doubted = self._doubted_links(metres, errors, surprise, information)
        self._last = tuple(
            last if math.isnan(now) else now for now, last in zip(metres, self._last, strict=True)
        )
        self.jumped = bool(doubted)
        if doubted:
            for link in doubted:
                # The link's error takes the change, so the legs stay where they were.
                self.covariance[ERRORS.start + link, ERRORS.start + link] += 1.0
                self._settling[link] = _SETTLING_TIME
            shared, information = self._innovation(jacobian)
        gain = shared @ information
        self.state = self.state + gain @ surprise
        shrunk = self.covariance - gain @ shared.T
        self.covariance = (shrunk + shrunk.T) / 2
        self.surprise = surprise

    def reflect(self, sensor: Pose) -> None:
        """Mirror the legs in the line through the antennas, which changes no range."""
        forward = np.array([math.cos(sensor.yaw), math.sin(sensor.yaw)])
        mirror = np.eye(_SIZE)
        mirror[:6, :6] = np.kron(np.eye(3), np.eye(2) - 2 * np.outer(forward, forward))
        self.state = mirror @ self.state
        self.state[CENTRE] += 2 * (forward @ sensor[:2]) * forward
        self.covariance = mirror @ self.covariance @ mirror.T

    def _doubted_links(
        self, metres: tuple[float, ...], errors: list[float], surprise: Array, information: Array
    ) -> list[int]:
        """Return the links whose surprise is a change of their error, and no movement."""
        jumped = [
            link
            for link in _jumped_links(surprise, information)
            # No shadow grows on a steady range: then it is the velocity that was wrong.
            if surprise[link] < 0 or not metres[link] - self._last[link] < 0.3 * surprise[link]
        ]
        # Taken for a movement, a shadow that ends slowly would be believed in for good.
        fading = [
            link for link in range(4) if errors[link] > SHADOW and surprise[link] < -_SMALLEST_FADE
        ]
        return jumped + fading + _too_far_links(metres, errors)

    def _innovation(self, jacobian: Array) -> tuple[Array, Array]:
        shared = self.covariance @ jacobian.T
        return shared, np.linalg.inv(jacobian @ shared + _MEASUREMENT_NOISE)


_MEASUREMENT_NOISE = _RANGE_NOISE**2 * np.eye(4)


def _jumped_links(surprise: Array, information: Array) -> list[int]:
    """Return the set of links whose common jump best explains what no movement can."""
    if max(map(abs, surprise.tolist())) < _SMALLEST_JUMP:
        return []
    sets = _LINK_SETS * (surprise != 0)
    weighted = sets @ information
    evidence, precision = weighted @ surprise, np.sum(weighted * sets, axis=1) + 1e-9
    significance = evidence**2 / precision * (np.abs(evidence / precision) > _SMALLEST_JUMP)
    if significance.max() < _JUMP_SIGNIFICANCE:
        return []
    best = sets[significance.argmax()]
    # Links that jumped at once need not have jumped equally far.
    return np.flatnonzero((best > 0) | (np.abs(surprise) > 2 * _SMALLEST_JUMP)).tolist()


def _too_far_links(metres: tuple[float, ...], errors: list[float]) -> list[int]:
    """Return the links that put a leg farther behind the other than a stride can."""
    corrected = [measured - error for measured, error in zip(metres, errors, strict=True)]
    return [link for link in range(4) if corrected[link] - corrected[link ^ 2] > _WIDEST_STRIDE]


@lru_cache(maxsize=1024)
def _motion_model(dt: float) -> tuple[Array, Array]:
    stride_decay, error_decay = math.exp(-dt / _STRIDE_TIME), math.exp(-dt / _ERROR_TIME)
    transition = np.diag([1.0] * 4 + [stride_decay] * 2 + [error_decay] * 4)
    transition[CENTRE, VELOCITY] = dt * np.eye(2)
    stride_noise = _STRIDE_SIZE**2 * (1 - stride_decay**2)
    error_noise = _ERROR_SIZE**2 * (1 - error_decay**2)
    noise = np.diag([0.0] * 4 + [stride_noise] * 2 + [error_noise] * 4)
    kinematics = [[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]]
    noise[:4, :4] = _ACCELERATION_DENSITY * np.kron(kinematics, np.eye(2))
    return transition, noise
