"""A planar laser scanner at shin height, which sees walls and legs."""

import math

import numpy as np

from sitpaa_ros.body import JOINTS, KNEES
from sitpaa_ros.follow.scan import Scan
from sitpaa_ros.geometry import Array, Pose

_BEAMS = 360
_ANGLES = np.linspace(-math.pi, math.pi, _BEAMS, endpoint=False)
_RANGE_MIN, _RANGE_MAX, _NOISE = 0.1, 12.0, 0.01  # m
_HEIGHT = 0.3  # m
_LIMB_RADIUS = 0.06  # m
_ANKLES = [JOINTS.index("left_ankle"), JOINTS.index("right_ankle")]


def scan(t: float, robot: Pose, walls: Array, bodies: Array, rng: np.random.Generator) -> Scan:
    """`walls` is n x 4 (two ends each), and `bodies` is people x JOINTS x 3."""
    beams = np.column_stack([np.cos(_ANGLES + robot.yaw), np.sin(_ANGLES + robot.yaw)])
    shins = (bodies[:, KNEES] + bodies[:, _ANKLES]).reshape(-1, 3) / 2
    joints = bodies.reshape(-1, 3)
    in_the_plane = joints[np.abs(joints[:, 2] - _HEIGHT) < 0.12]
    limbs = np.concatenate([shins[shins[:, 2] > 0.15], in_the_plane])[:, :2]
    hits = np.concatenate(
        [_to_walls(beams, walls - np.tile(robot[:2], 2)), _to_circles(beams, limbs - robot[:2])], 1
    )
    ranges = np.min(hits, axis=1, initial=math.inf) + rng.normal(0.0, _NOISE, _BEAMS)
    ranges[ranges > _RANGE_MAX], ranges[ranges < _RANGE_MIN] = math.inf, -math.inf
    return Scan(t, -math.pi, math.tau / _BEAMS, _RANGE_MIN, _RANGE_MAX, ranges)


def _to_walls(beams: Array, walls: Array) -> Array:
    starts, spans = walls[:, :2], walls[:, 2:] - walls[:, :2]
    facing = _cross(beams[:, None], spans) + 1e-12
    distance, share = _cross(starts, spans) / facing, _cross(starts, beams[:, None]) / facing
    return np.where((distance > 0) & (share >= 0) & (share <= 1), distance, math.inf)


def _to_circles(beams: Array, centres: Array) -> Array:
    along = beams @ centres.T
    depth_squared = _LIMB_RADIUS**2 - _cross(beams[:, None], centres) ** 2
    return np.where(
        (along > 0) & (depth_squared > 0), along - np.abs(depth_squared) ** 0.5, math.inf
    )


def _cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
