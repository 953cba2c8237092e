"""What a radar reports at one instant."""

from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array

MOST_POINTS = 20_000  # in one frame
NO_POINTS = np.empty((0, 5))
NO_TRACKS = np.empty((0, 7))


class Frame(NamedTuple):
    """In the radar's own frame with ROS axes: x along the boresight, y left, z up."""

    points: Array = NO_POINTS  # x, y, z in m; Doppler in m/s, away; SNR. The last two may be NaN.
    tracks: Array = NO_TRACKS  # the firmware's: id; x, y, z in m; vx, vy, vz in m/s
    number: int = 0  # the board's counter


Stamped = tuple[float, Frame]


def from_ti_axes(vectors: Array) -> Array:
    """Turn rows that begin with TI's x right, y ahead and z up into ROS axes."""
    turned = vectors.astype(float)
    turned[:, 0], turned[:, 1] = vectors[:, 1], -vectors[:, 0]
    return turned


def to_ti_axes(vectors: Array) -> Array:
    turned = vectors.astype(float)
    turned[:, 0], turned[:, 1] = -vectors[:, 1], vectors[:, 0]
    return turned
