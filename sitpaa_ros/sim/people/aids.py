"""A stick or a walking frame: where the hands hold it, and what a scanner sees of it.

An aid stands under the hands, so it goes along with a body that is placed or that dodges.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sitpaa_ros.body import JOINTS, Motion
from sitpaa_ros.geometry import Array

AIDS = "none", "stick", "frame"
_WRISTS = [JOINTS.index("left_wrist"), JOINTS.index("right_wrist")]
_TUBE = 0.0125  # m in radius
_GRIP_HEIGHT = 0.48  # of the person's
_STICK = 0.15, 0.42  # m ahead of the left ankle, and to its right
_FRAME_AHEAD, _FRAME_WIDTH = 0.22, 0.54  # m from the pelvis to the grips, and between them
_FRAME_LEGS = -0.15, 0.27  # m ahead of the grips
_FRAME_LEAD = 0.8  # s by which the frame moves before the body
_LET_GO = 0.4  # m; with a hand lower than this, the aid lies on the floor


def holding(motion: Motion, aid: str, height: float, upright: Array) -> Array:
    """Return the joints, with the hands on the aid in the `upright` frames."""
    if aid == "none":
        return motion.joints
    left = (motion.joint("left_hip") - motion.joint("right_hip"))[:, :2]
    left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-9
    ahead = left[:, ::-1] * [1, -1]
    if aid == "stick":  # it is moved and planted with the opposite foot
        grips = {"right": motion.joint("left_ankle")[:, :2] + _STICK[0] * ahead - _STICK[1] * left}
    else:
        soon = motion.frame(np.arange(len(left)) / motion.fps + _FRAME_LEAD)
        middle, half = motion.joint("pelvis")[:, :2] + _FRAME_AHEAD * ahead, _FRAME_WIDTH / 2 * left
        grips = {"left": (middle + half)[soon], "right": (middle - half)[soon]}
    joints = motion.joints.copy()
    held = gaussian_filter1d(upright * 1.0, 0.15 * motion.fps)[:, None]
    for side, places in grips.items():
        grip = np.column_stack([places, np.full(len(places), _GRIP_HEIGHT * height)])
        reach = held * (grip - motion.joint(f"{side}_wrist"))
        joints[:, JOINTS.index(f"{side}_wrist")] += reach
        joints[:, JOINTS.index(f"{side}_elbow")] += reach / 2
    return joints


def tubes(bodies: Array, aids: Sequence[str]) -> Array:
    """Return x, y and radius of each leg of the aids of people x JOINTS x 3."""
    places = []
    for body, aid in zip(bodies, aids, strict=False):
        if aid == "none" or body[_WRISTS, 2].min() < _LET_GO:
            continue
        left, right = body[_WRISTS, :2]
        if aid == "stick":
            places.append(right)
        else:
            ahead = (left - right)[::-1] * [1, -1] / (np.linalg.norm(left - right) + 1e-9)
            places += [grip + along * ahead for grip in (left, right) for along in _FRAME_LEGS]
    return np.array([(*place, _TUBE) for place in places]).reshape(-1, 3)
