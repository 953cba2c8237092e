"""What the procedural actor lacks above the hips, and a radar sees more of than of the legs."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from sitpaa_ros.body import JOINTS, Motion
from sitpaa_ros.geometry import Array

_PELVIS, _NECK, _HEAD = map(JOINTS.index, ("pelvis", "neck", "head"))
_LEFT_HIP, _RIGHT_HIP = map(JOINTS.index, ("left_hip", "right_hip"))
_UPPER_BODY = [
    index
    for index, name in enumerate(JOINTS)
    if name.endswith(("chest", "neck", "head", "shoulder", "elbow", "wrist"))
]
_UPRIGHT = "stopped", "walking", "lingering"
_MOST_STOOP = 0.85  # rad; beyond this the recorded clips no longer count a person as upright


def with_mannerisms(motion: Motion, rng: np.random.Generator) -> Motion:
    """Add other proportions, stooping, slouching, gestures, tremor, and a mattress to land on."""
    motion = _relabelled(_hurried(motion, rng))
    joints = motion.joints.copy()

    def wander(seconds: float, *shape: int) -> Array:
        frames = seconds * motion.fps
        noise = gaussian_filter1d(rng.normal(size=(len(joints), *shape)), frames, axis=0)
        return noise * np.sqrt(2 * np.sqrt(np.pi) * frames)

    def during(*labels: str) -> Array:
        flags = np.isin(motion.labels, labels).astype(float)
        return gaussian_filter1d(flags, 0.3 * motion.fps, mode="nearest")

    for side in "left", "right":
        elbow, wrist = JOINTS.index(f"{side}_elbow"), JOINTS.index(f"{side}_wrist")
        busy = np.clip(wander(1.5, 1) + rng.uniform(-1.3, 0.8), 0, 1)
        gesture = busy * (0.15 * wander(0.25, 3) + (0, 0, rng.uniform(0, 0.7)))
        gesture[:, 2] *= np.clip(joints[:, _NECK, 2], 0.3, 1.0)
        joints[:, wrist] += gesture
        joints[:, elbow] += 0.4 * gesture
    joints[:, _HEAD] += rng.uniform(-0.55, 0.3) * (joints[:, _HEAD] - joints[:, _NECK])

    seated = during("seated")
    chores = np.clip(0.3 * wander(rng.uniform(0.5, 2.0)) + rng.uniform(-0.5, 0.6), 0, _MOST_STOOP)
    stoop = (during(*_UPRIGHT) + 0.7 * seated) * chores - seated * rng.uniform(0, 0.3)
    length = rng.uniform(0.82, 1.05) * (1 - seated * rng.uniform(0, 0.2))
    _pose_trunk(joints, stoop, length)
    knee_bend = rng.uniform(0, 0.1) * chores * during(*_UPRIGHT)
    joints[..., 2] *= (rng.uniform(1.0, 1.1) * (1 - knee_bend))[:, None]

    tremor = rng.exponential(0.004) * wander(rng.uniform(0.05, 0.3), len(JOINTS), 3)
    joints += tremor * rng.lognormal(0, 0.7, (len(JOINTS), 1))
    if rng.random() < 0.6:
        down = np.clip(1 - (joints[:, _NECK, 2] - 0.2) / 0.6, 0, 1)
        joints[..., 2] += down[:, None] * rng.uniform(0, 0.35)
    return Motion(joints, motion.labels, motion.fps)


def _hurried(motion: Motion, rng: np.random.Generator) -> Motion:
    """The actor sits and rises as the old do. The young are up to twice as fast."""
    changing = np.isin(motion.labels, ("other", "stand_up", "sit_down"))
    pace = np.where(changing, rng.uniform(0.9, 2), 1)
    clock = np.cumsum(1 / gaussian_filter1d(pace, 3.0))
    times = np.interp(np.arange(clock[0], clock[-1]), clock, np.arange(len(clock))) / motion.fps
    return Motion(motion.at(times), motion.labels[motion.frame(times)], motion.fps)


def _relabelled(motion: Motion) -> Motion:
    """As in the recorded clips, a person stands well before a rise has quite ended."""
    neck = motion.joint("neck")[:, 2]
    upright = (motion.labels == "other") & (neck > 0.85 * neck.max())
    return Motion(motion.joints, np.where(upright, "stopped", motion.labels), motion.fps)


def _pose_trunk(joints: Array, stoop: Array, length: Array) -> None:
    """Turn the upper body forwards about the hips, and scale it."""
    left = joints[:, _LEFT_HIP] - joints[:, _RIGHT_HIP]
    turn = Rotation.from_rotvec(left * (stoop / np.linalg.norm(left, axis=1))[:, None])
    for joint in _UPPER_BODY:
        arm = length[:, None] * turn.apply(joints[:, joint] - joints[:, _PELVIS])
        joints[:, joint] = joints[:, _PELVIS] + arm
