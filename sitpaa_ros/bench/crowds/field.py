"""The distance to what stands still in a scan, on a grid round the robot."""

import numpy as np
from scipy.ndimage import distance_transform_edt

from sitpaa_ros.bench.crowds.rules import PERSON_RADIUS, SCAN_RANGE, View
from sitpaa_ros.geometry import Array

CELLS = 160
CELL = 2 * SCAN_RANGE / CELLS  # m


def distance_field(view: View) -> Array:
    """Return metres by x and y, along the scene's axes. People are left out: they will move."""
    ranges = view.scan.ranges
    points = view.scan.points(ranges, view.robot)[ranges < SCAN_RANGE]
    people = np.array([one.position for one in (view.leader, *view.bystanders)])
    still = np.abs(points.view(complex) - people.view(complex).T).min(axis=1) > PERSON_RADIUS + 0.01
    if not still.any():
        return np.full((CELLS, CELLS), SCAN_RANGE, np.float32)
    cells = ((points[still] - view.robot[:2] + SCAN_RANGE) / CELL).astype(int).clip(0, CELLS - 1)
    free = np.ones((CELLS, CELLS), bool)
    free[cells[:, 0], cells[:, 1]] = False
    return distance_transform_edt(free, CELL).astype(np.float32)
