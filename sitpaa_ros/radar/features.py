"""What the streaming network is told about a spot in each frame."""

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.spot import Scene, Spot

_LAYERS, _LAYER_HEIGHT = 11, 0.2  # of the histogram of heights; m
_BANDS = 3  # legs, hips and chest of a standing person
FEATURE_COUNT = _LAYERS + 2 * _BANDS + 16
RADAR_HEIGHT = FEATURE_COUNT - 1  # this feature's column
_RESTING_TIME = 0.8  # s unseen, by which the network has learnt that a movement is over


def has_news(spot: Spot) -> bool:
    """The network rests while a person is unseen: any change of posture would make points."""
    return spot.ellipsoid is not None and spot.unseen < _RESTING_TIME


class SpotFeatures:
    def __init__(self) -> None:
        self._seen: float | None = None
        self._smooth_height = self._tallest = 0.0

    def step(self, scene: Scene, spot: Spot) -> Array:
        """Return one row. The spot must have news."""
        assert spot.ellipsoid is not None
        if self._seen is None:
            self._seen, self._smooth_height = scene.t - 0.1, spot.z
        interval, self._seen = min(scene.t - self._seen, 1.0), scene.t
        self._smooth_height += (spot.z - self._smooth_height) * min(interval, 0.2)
        # Remembered here because the network would forget it during an hour of sitting.
        self._tallest = max(self._tallest - 0.0005 * interval, self._smooth_height)

        dx, dy = spot.x - scene.viewpoint.x, spot.y - scene.viewpoint.y
        distance = max(math.hypot(dx, dy), 0.1)
        ahead = dx / distance, dy / distance
        row = _cloud_features(spot.points, spot.ellipsoid.covariance, (spot.x, spot.y), ahead)
        row[-8:] = (
            spot.z,
            self._tallest,
            spot.z - self._smooth_height,
            spot.vx * ahead[0] + spot.vy * ahead[1],
            abs(spot.vy * ahead[0] - spot.vx * ahead[1]),
            math.log(distance),
            math.sqrt(interval),
            scene.radar_height,
        )
        return row


@compiled
def _cloud_features(
    points: Array, covariance: Array, centre: tuple[float, float], ahead: tuple[float, float]
) -> Array:
    row = np.zeros(FEATURE_COUNT, np.float32)
    share = 1 / max(len(points), 1)
    height = square_height = speed = square_depth = square_width = 0.0
    for point in points:
        dx, dy, z, doppler = point[0] - centre[0], point[1] - centre[1], point[2], point[3]
        depth, width = dx * ahead[0] + dy * ahead[1], dy * ahead[0] - dx * ahead[1]
        layer = min(max(z / _LAYER_HEIGHT, 0.0), _LAYERS - 1.001)
        row[int(layer)] += share * (1 - layer % 1)
        row[int(layer) + 1] += share * (layer % 1)
        band = _LAYERS + 2 * ((z > 0.6) + (z > 1.1))
        row[band] += share * doppler
        row[band + 1] += share * depth
        height, square_height = height + share * z, square_height + share * z * z
        square_depth, square_width = (
            square_depth + share * depth**2,
            square_width + share * width**2,
        )
        speed += share * abs(doppler)
    for column, value in enumerate(
        (
            math.log(len(points) + 0.5),
            height,
            math.sqrt(max(square_height - height**2, 0.0)),
            math.sqrt(speed),
            math.sqrt(square_depth),
            math.sqrt(square_width),
            math.sqrt(max(covariance[2, 2], 0.0)),
            math.sqrt(max(covariance[0, 0] + covariance[1, 1], 0.0)),
        )
    ):
        row[_LAYERS + 2 * _BANDS + column] = value
    return row
