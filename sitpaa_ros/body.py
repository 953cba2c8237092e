"""One person's movement: the 3-D body that drives every simulated sensor."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sitpaa_ros.geometry import Array, Pose

_LIMB_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
JOINTS = (
    *("pelvis", "chest", "neck", "head"),
    *(f"{side}_{joint}" for side in ("left", "right") for joint in _LIMB_JOINTS),
)
_CHAINS = [
    ("pelvis", "chest", "neck", "head"),
    *(("neck", *(f"{side}_{joint}" for joint in _LIMB_JOINTS[:3])) for side in ("left", "right")),
    *(("pelvis", *(f"{side}_{joint}" for joint in _LIMB_JOINTS[3:])) for side in ("left", "right")),
]
KNEES = [JOINTS.index("left_knee"), JOINTS.index("right_knee")]
BONES = [[JOINTS.index(joint) for joint in pair] for chain in _CHAINS for pair in pairwise(chain)]


@dataclass(frozen=True)
class Motion:
    """Joint positions over time, recorded or procedural, with z up from the floor."""

    joints: Array  # frames x JOINTS x 3, m
    labels: Array  # stopped, walking, lingering, sit_down, stand_up, seated, fall, lying or other
    fps: float = 30.0
    aid: str = "none"  # or a `stick` or a `frame`, which stands under the hands

    @property
    def duration(self) -> float:
        return (len(self.joints) - 1) / self.fps

    def joint(self, name: str) -> Array:
        return self.joints[:, JOINTS.index(name)]

    def frame(self, t: float | Array) -> Array:
        """Return the number of the frame nearest to each time."""
        return np.clip(np.rint(np.asarray(t) * self.fps).astype(int), 0, len(self.joints) - 1)

    def at(self, t: float | Array) -> Array:
        """Interpolate all joints at each time. The first and last poses last for ever."""
        position = np.clip(np.asarray(t) * self.fps, 0, len(self.joints) - 1)
        before = position.astype(int)
        after = np.minimum(before + 1, len(self.joints) - 1)
        share = (position - before)[..., None, None]
        return (1 - share) * self.joints[before] + share * self.joints[after]

    def placed(self, pose: Pose) -> Motion:
        """Return the same movement, turned about the origin and then moved to the pose."""
        cos, sin = np.cos(pose.yaw), np.sin(pose.yaw)
        rotation = np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
        return replace(self, joints=self.joints @ rotation + np.array([pose.x, pose.y, 0.0]))
