"""A floor plan, with places to go to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim.furniture import Furniture


class Home(NamedTuple):
    walls: Array  # x1, y1, x2, y2
    furniture: Sequence[Furniture]
    areas: Array  # x1, y1, x2, y2 of two opposite corners of each room; visits end in one

    def seen_from(self, robot: Pose) -> Home:
        """Return the same home without its areas, with the origin at the robot."""
        ends = [robot.to_child(x, y) for x, y in self.walls.reshape(-1, 2).tolist()]
        furniture = [
            replace(piece, at=robot.to_child(*piece.at), yaw=piece.yaw - robot.yaw)
            for piece in self.furniture
        ]
        return Home(np.reshape(ends, (-1, 4)), furniture, np.empty((0, 4)))
