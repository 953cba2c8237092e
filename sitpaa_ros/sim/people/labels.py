"""Telling walking, lingering and stopped apart, by the rule that labels the recorded clips.

Walking is a change of place: the pelvis moves faster than 0.3 m/s over a second, for at least
0.6 m. Lingering is any other movement of an ankle or the pelvis.
"""

import numpy as np
from scipy import ndimage

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array

UPRIGHT = "upright"


def resolve_upright(motion: Motion) -> Array:
    """Return the motion's labels, with each `upright` frame told apart."""
    fps, upright = motion.fps, motion.labels == UPRIGHT
    pelvis = motion.joint("pelvis")[:, :2]

    walking = _bridged(_travel(pelvis, fps) > 0.3, 0.8 * fps) & upright
    for (run,) in ndimage.find_objects(ndimage.label(walking)[0]):
        walking[run] = np.linalg.norm(np.diff(pelvis[run], axis=0), axis=1).sum() >= 0.6

    window = 0.47
    ankles = [_travel(motion.joint(f"{side}_ankle"), window * fps) for side in ("left", "right")]
    restless = (np.maximum(*ankles) > 0.1) | (_travel(pelvis, window * fps) > 0.1 * window)
    lingering = _bridged(restless & upright & ~walking, fps)
    lingering = ndimage.binary_opening(lingering, np.ones(round(0.27 * fps)))
    return np.where(
        upright, np.select([walking, lingering], ["walking", "lingering"], "stopped"), motion.labels
    )


def _travel(points: Array, frames: float) -> Array:
    """Return the distance between the two ends of a window centred on each frame."""
    half = round(frames / 2)
    padded = np.pad(points, ((half, half), (0, 0)), "edge")
    return np.linalg.norm(padded[2 * half :] - padded[: -2 * half], axis=1)


def _bridged(flags: Array, frames: float) -> Array:
    return flags | ndimage.binary_closing(flags, np.ones(round(frames)))
