"""Heights as one room's radar sees them -> heights as the models know them.

Radars differ in which part of a body they see best, and many stretch elevation.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitpaa_ros.geometry import Array

USUAL_HEIGHTS = 0.2, 0.85, 1.3  # m, of the spot of someone who lies, sits and stands
LEAST_STEP = 0.1  # m from one posture to the next


def usual_heights(heights: Array, posture_heights: Sequence[float]) -> Array:
    """Map the taught heights onto the usual ones, with straight lines between and beyond."""
    seen, usual = posture_heights, USUAL_HEIGHTS
    stretch = (usual[-1] - usual[0]) / (seen[-1] - seen[0])
    beyond = heights - np.clip(heights, seen[0], seen[-1])
    return np.interp(heights, seen, usual) + stretch * beyond
