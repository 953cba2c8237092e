"""The thickness of a body round its bones."""

import numpy as np

from sitpaa_ros.body import BONES, JOINTS
from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

# An average adult's radius, in metres, of the bone that ends in each joint.
_RADII = {
    "chest": 0.14,
    "neck": 0.13,
    "head": 0.09,
    "shoulder": 0.06,
    "elbow": 0.045,
    "wrist": 0.035,
    "hip": 0.11,
    "knee": 0.075,
    "ankle": 0.055,
    "toe": 0.04,
}
GIRTHS = 0.75, 1.45  # times the average: from a thin bare shin to wide trousers
ENDS = np.array(BONES)
RADII = np.array([_RADII[JOINTS[end].rpartition("_")[2]] for _, end in BONES])
LEG_BONES = np.array(
    [
        [index for index, (_, end) in enumerate(BONES) if JOINTS[end] in (knee, ankle)]
        for knee, ankle in (("left_knee", "left_ankle"), ("right_knee", "right_ankle"))
    ]
)
_SPHERES = 5  # along a bone that lies nearly level


@compiled
def sections(bodies: Array, girths: Array, height: float) -> Array:
    """Return x, y and radius of the circles in which a level plane cuts people x JOINTS x 3."""
    circles, count = np.empty((len(bodies) * len(ENDS) * (_SPHERES + 1), 3)), 0
    for person, body in enumerate(bodies):
        for bone in range(len(ENDS)):
            first, last = body[ENDS[bone, 0]], body[ENDS[bone, 1]]
            radius, rise = RADII[bone] * girths[person], last[2] - first[2]
            level_with_it = min(max((height - first[2]) / rise, 0.0), 1.0) if rise else 0.0
            for sphere in range(1 + _SPHERES * (abs(rise) < 2 * radius)):
                share = (sphere - 1) / (_SPHERES - 1) if sphere else level_with_it
                off_plane = first[2] + share * rise - height
                if abs(off_plane) < radius:
                    circles[count, 0] = first[0] + share * (last[0] - first[0])
                    circles[count, 1] = first[1] + share * (last[1] - first[1])
                    circles[count, 2] = np.sqrt(radius**2 - off_plane**2)
                    count += 1
    return circles[:count]
