"""Telling walking, lingering and stopped apart.

Walking is a change of place. Either the pelvis moves faster than 0.3 m/s over a second, for at
least 0.6 m, which is the rule that the recorded clips come labelled by. Or it makes slow, steady
progress: 0.9 m of way take it 0.8 m farther within 12 s, and pauses of up to 2 s belong to that
walk. Lingering is any other movement of an ankle or the pelvis.
"""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array

UPRIGHT = "upright"
_WAY, _PROGRESS = 0.9, 0.8  # m; more than the 0.7 m across the circle of someone who shuffles
_LONGEST_TIME, _LONGEST_PAUSE = 12.0, 2.0  # s
_LEAST_SPEED = 0.06  # m/s


def relabelled(motion: Motion) -> Motion:
    """Return the motion with walking, lingering and stopped told apart anew."""
    upright = np.isin(motion.labels, ["stopped", "walking", "lingering"])
    blank = replace(motion, labels=np.where(upright, UPRIGHT, motion.labels))
    return replace(motion, labels=resolve_upright(blank))


def resolve_upright(motion: Motion) -> Array:
    """Return the motion's labels, with each `upright` frame told apart."""
    fps, upright = motion.fps, motion.labels == UPRIGHT
    pelvis = motion.joint("pelvis")[:, :2]

    walking = _bridged(_travel(pelvis, fps) > 0.3, 0.8 * fps) & upright
    for (run,) in ndimage.find_objects(ndimage.label(walking)[0]):
        walking[run] = np.linalg.norm(np.diff(pelvis[run], axis=0), axis=1).sum() >= 0.6
    walking |= _slow_progress(pelvis, upright, walking, fps)

    window = 0.47
    ankles = [_travel(motion.joint(f"{side}_ankle"), window * fps) for side in ("left", "right")]
    restless = (np.maximum(*ankles) > 0.1) | (_travel(pelvis, window * fps) > 0.1 * window)
    lingering = _bridged(restless & upright & ~walking, fps)
    lingering = ndimage.binary_opening(lingering, np.ones(round(0.27 * fps)))
    return np.where(
        upright, np.select([walking, lingering], ["walking", "lingering"], "stopped"), motion.labels
    )


def _slow_progress(pelvis: Array, upright: Array, brisk: Array, fps: float) -> Array:
    path = ndimage.gaussian_filter1d(pelvis, 0.4 * fps, axis=0, mode="nearest")  # without the sway
    steps = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1)
    way, slow_way, breaks = np.cumsum(steps), np.cumsum(steps * ~brisk), np.cumsum(~upright)
    first = np.flatnonzero(way + _WAY <= way[-1])
    last = np.searchsorted(way, way[first] + _WAY)
    steady = (
        (np.linalg.norm(path[last] - path[first], axis=1) >= _PROGRESS)
        & (last - first <= _LONGEST_TIME * fps)
        & (breaks[last] == breaks[first])
        # A shuffle does not become a walk because a brisk one follows it.
        & (slow_way[last] - slow_way[first] >= _WAY / 2)
    )
    begun, ended = (np.bincount(ends[steady], minlength=len(path)) for ends in (first, last))
    moving = (np.cumsum(begun - ended) > 0) & (steps * fps > _LEAST_SPEED)
    return _bridged(moving, _LONGEST_PAUSE * fps) & upright


def _travel(points: Array, frames: float) -> Array:
    """Return the distance between the two ends of a window centred on each frame."""
    half = round(frames / 2)
    padded = np.pad(points, ((half, half), (0, 0)), "edge")
    return np.linalg.norm(padded[2 * half :] - padded[: -2 * half], axis=1)


def _bridged(flags: Array, frames: float) -> Array:
    return flags | ndimage.binary_closing(flags, np.ones(round(frames)))
