"""The paper's confidence ellipsoid of a person's points."""

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.mount import yaw_rotation

_CHI_SQUARED = 7.815  # holds 95% of a 3-D Gaussian
_THINNEST = 1e-4  # m², so that a flat cloud still has a shape


class Ellipsoid(NamedTuple):
    centre: Array
    covariance: Array

    def axes(self) -> tuple[Array, Array]:
        """Return the semi-axes' lengths, and a rotation whose columns are their directions."""
        variances, directions = np.linalg.eigh(self.covariance)
        directions[:, 0] *= np.sign(np.linalg.det(directions))
        return np.sqrt(_CHI_SQUARED * np.maximum(variances, _THINNEST)), directions

    def features(self, viewpoint: Pose) -> list[float]:
        """Return the paper's seven: centre, volume, and eccentricity in XY, XZ and YZ."""
        turn = yaw_rotation(viewpoint.yaw)
        seen = turn.T @ self.covariance @ turn + _THINNEST * np.eye(3)
        volume = 4 / 3 * math.pi * math.sqrt(_CHI_SQUARED**3 * abs(np.linalg.det(seen)))
        planes = (0, 1), (0, 2), (1, 2)
        eccentricities = [_eccentricity(seen[a, a], seen[b, b], seen[a, b]) for a, b in planes]
        x, y, z = self.centre
        return [*viewpoint.to_child(x, y), z, volume, *eccentricities]


def _eccentricity(first: float, second: float, shared: float) -> float:
    mean, spread = (first + second) / 2, math.hypot((first - second) / 2, shared)
    return math.sqrt(1 - (mean - spread) / (mean + spread))
