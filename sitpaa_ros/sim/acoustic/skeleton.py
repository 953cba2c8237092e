"""From the few numbers that make a stance to the joints of a seated body, which faces +x."""

import numpy as np

from sitpaa_ros.body import JOINTS
from sitpaa_ros.geometry import Array

# Pitches are forward from the vertical, in rad. RISE goes from 0, seated, to 1, standing.
BACK_PITCH, CHEST_PITCH, HEAD_PITCH, ROLL, TWIST, X, Y, RISE, SPLAY = range(9)
WRISTS = (
    slice(9, 12),
    slice(12, 15),
)  # where the left and the right one rest, from the pelvis's X, Y
AT_HEAD = 15, 16  # how far each hand has gone from there to the head, 0 to 1
CHANNELS = 17
SIDES = 1.0, -1.0
BACK, CHEST, NECK = 0.17, 0.13, 0.09  # lengths, as shares of the body's height

_UPPER_ARM, _FOREARM, _THIGH = 0.18, 0.15, 0.245
_FORWARD, _LEFT, _UP = np.eye(3)


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-18)[..., None]


def joints_of(stances: Array, height: float, seat: float) -> Array:
    """Return frames x JOINTS x 3 for frames x CHANNELS."""
    column = stances.T[:, :, None]

    def upward(pitch: Array) -> Array:
        return np.sin(pitch) * _FORWARD + np.cos(pitch) * unit(_UP + column[ROLL] * _LEFT)

    place = column[X] * _FORWARD + column[Y] * _LEFT
    pelvis = place + (seat + 0.1 + column[RISE] * (0.53 * height - seat - 0.1)) * _UP
    chest = pelvis + BACK * height * upward(column[BACK_PITCH])
    neck = chest + CHEST * height * upward(column[CHEST_PITCH])
    head = neck + NECK * height * upward(column[HEAD_PITCH])
    left = unit(_LEFT - column[TWIST] * _FORWARD - column[ROLL] * _UP)
    thigh = _THIGH * height * upward(np.pi / 2 * (1 + 0.95 * column[RISE]))
    joints = {"pelvis": pelvis, "chest": chest, "neck": neck, "head": head}
    for name, side, rest, at_head in zip(("left", "right"), SIDES, WRISTS, AT_HEAD, strict=True):
        shoulder = chest + 0.75 * (neck - chest) + side * 0.11 * height * left
        cheek = head + 0.06 * _FORWARD + side * 0.07 * left - 0.11 * _UP
        wrist = place + stances[:, rest]
        wrist += column[at_head] * (cheek - wrist)
        hint = side * column[SPLAY] * _LEFT - _UP
        elbow, wrist = _bent_arm(shoulder, wrist, hint, height)
        hip = pelvis + side * 0.052 * height * _LEFT
        ankle = (hip + thigh) * [1.0, 1.0, 0.0] + 0.07 * _UP
        limbs = {"shoulder": shoulder, "elbow": elbow, "wrist": wrist, "hip": hip}
        limbs |= {"knee": hip + thigh, "ankle": ankle, "toe": ankle + 0.15 * _FORWARD}
        joints |= {f"{name}_{joint}": position for joint, position in limbs.items()}
    return np.stack([joints[name] for name in JOINTS], axis=1)


def _bent_arm(shoulder: Array, wrist: Array, hint: Array, height: float) -> tuple[Array, Array]:
    """Return the elbow, which points along `hint`, and the wrist, drawn in if out of reach."""
    upper, fore = _UPPER_ARM * height, _FOREARM * height
    along = unit(wrist - shoulder)
    span = np.linalg.norm(wrist - shoulder, axis=1, keepdims=True)
    span = np.clip(span, 0.2 * upper, 0.97 * (upper + fore))
    foot = (span**2 + upper**2 - fore**2) / (2 * span)
    across = unit(hint - np.sum(hint * along, axis=1, keepdims=True) * along)
    return shoulder + foot * along + np.sqrt(upper**2 - foot**2) * across, shoulder + span * along
