"""Everything in a scenario that stands still."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim import planar
from sitpaa_ros.sim.furniture import Furniture


class Room(NamedTuple):
    segments: Array  # x1, y1, x2, y2: first the walls, then the sides of boxes
    circles: Array  # x, y, radius
    wall_count: int

    @classmethod
    def of(cls, walls: Array, furniture: Sequence[Furniture]) -> Room:
        sides = np.reshape([side for piece in furniture for side in piece.sides()], (-1, 4))
        posts = np.reshape([post for piece in furniture for post in piece.posts()], (-1, 3))
        return cls(np.concatenate([walls, sides], dtype=float), posts.astype(float), len(walls))

    def clearance(self, x: float, y: float) -> float:
        return planar.clearance(x, y, self.segments, self.circles)

    def touches(self, corners: Array) -> bool:
        """Tell whether anything reaches a polygon's outline."""
        sides = np.hstack([corners, np.roll(corners, 1, axis=0)])
        return any(
            planar.hidden(x, y, to_x, to_y, self.segments) for x, y, to_x, to_y in sides.tolist()
        ) or any(
            planar.clearance(x, y, sides, self.circles[:0]) < radius
            for x, y, radius in self.circles.tolist()
        )

    def hides(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        """Tell whether a wall stands between two places. One can look over furniture."""
        return planar.hidden(x, y, to_x, to_y, self.segments[: self.wall_count])
