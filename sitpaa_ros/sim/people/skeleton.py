"""From the few channels that an actor animates to all the joints of a body."""

import numpy as np

from sitpaa_ros.body import JOINTS
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.people.build import ANKLE_HEIGHT, Build

X, Y, Z, HEADING, PITCH, ROLL, SPLAY, REACH = range(8)
PLACE, PELVIS = slice(X, Z), slice(X, HEADING)
LEFT_FOOT, RIGHT_FOOT = slice(8, 12), slice(12, 16)  # the ankle's x, y, z and the foot's yaw
FEET = (LEFT_FOOT, RIGHT_FOOT)
SIDES = (1.0, -1.0)
CHANNELS = 16

_UP = np.array([0.0, 0.0, 1.0])
_LOWEST_JOINT = 0.03  # m; joints lie inside the flesh


def direction(angle: float | Array) -> Array:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def foot_under(build: Build, place: Array, heading: float, side: float) -> Array:
    """Return the channels of a foot that stands at ease under the pelvis."""
    x, y = place + side * build.stance / 2 * direction(heading + np.pi / 2)
    return np.array([x, y, ANKLE_HEIGHT, heading])


def joints_of(build: Build, channels: Array) -> Array:
    """Return frames x JOINTS x 3 for frames x CHANNELS."""
    heading, pitch, roll = (channels[:, [index]] for index in (HEADING, PITCH, ROLL))
    level_forward, level_left = _level(heading), _level(heading + np.pi / 2)
    rolled_up = np.cos(roll) * _UP + np.sin(roll) * level_left
    left = np.cos(roll) * level_left - np.sin(roll) * _UP
    up = np.cos(pitch) * rolled_up + np.sin(pitch) * level_forward
    forward = np.cross(left, up)

    pelvis, height = channels[:, PELVIS], build.height
    joints = {"pelvis": pelvis}
    for name, share in (("chest", 0.19), ("neck", 0.31), ("head", 0.40)):
        joints[name] = pelvis + share * height * up
    for name, side, foot in zip(("left", "right"), SIDES, FEET, strict=True):
        hip = pelvis + side * 0.052 * height * left
        ankle, foot_yaw = channels[:, foot][:, :3], channels[:, foot][:, 3:]
        knee, ankle = _bent_leg(build, hip, ankle, left, side * channels[:, [SPLAY]])
        # An arm swings against the leg of its side.
        stride = np.sum((ankle - hip) * level_forward, axis=1, keepdims=True)
        raised = channels[:, [REACH]] - 0.8 * np.clip(stride, -0.3, 0.3)
        shoulder = pelvis + height * (0.28 * up + side * 0.11 * left)
        elbow = shoulder + 0.18 * height * (np.sin(raised) * forward - np.cos(raised) * up)
        bent = raised + 0.35
        wrist = elbow + 0.15 * height * (np.sin(bent) * forward - np.cos(bent) * up)
        toe = ankle + 0.085 * height * _level(foot_yaw) - 0.04 * _UP
        limbs = {"shoulder": shoulder, "elbow": elbow, "wrist": wrist, "hip": hip}
        limbs |= {"knee": knee, "ankle": ankle, "toe": toe}
        joints |= {f"{name}_{joint}": position for joint, position in limbs.items()}
    body = np.stack([joints[name] for name in JOINTS], axis=1)
    body[..., 2] = np.maximum(body[..., 2], _LOWEST_JOINT)
    return body


def _level(angle: Array) -> Array:
    return np.concatenate([np.cos(angle), np.sin(angle), np.zeros_like(angle)], axis=1)


def _bent_leg(
    build: Build, hip: Array, ankle: Array, hinge: Array, splay: Array
) -> tuple[Array, Array]:
    """Return the knee and the ankle. An ankle out of reach is drawn in, as when a heel lifts."""
    span = np.linalg.norm(ankle - hip, axis=1, keepdims=True)
    along = (ankle - hip) / span
    span = np.minimum(span, 0.999 * build.leg)
    ahead = np.cross(along, hinge)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-9
    outward = np.cos(splay) * ahead + np.sin(splay) * np.cross(ahead, along)
    knee = hip + along * span / 2 + outward * np.sqrt(build.leg**2 - span**2) / 2
    return knee, hip + along * span
