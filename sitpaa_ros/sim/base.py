"""A differential-drive base, with the delay, limits and timeout of a real controller."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.footprint import Footprint
from sitpaa_ros.geometry import ORIGIN, Pose, clip, wrap
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.troubles import FrozenOdometry, Handled, Trouble, WheelSlip, acting

COMMAND_TIMEOUT = 0.5  # s, as in diff_drive_controller
DELAY = 0.1  # s
_ACCELERATION, _TURN_ACCELERATION = 2.5, 3.2  # as in Nav2's velocity smoother
_TOP_SPEED, _TOP_TURN_RATE = 2.0, 2.5
_HALF_TRACK = 0.8  # of the body's radius


class Odometry(NamedTuple):
    pose: Pose = ORIGIN
    v: float = 0.0
    w: float = 0.0


class Base:
    def __init__(
        self, body: Footprint, room: Room, troubles: Sequence[Trouble], rng: np.random.Generator
    ) -> None:
        self.pose, self.odometry = ORIGIN, Odometry()
        self.t = self.v = self.w = 0.0  # v and w are the wheels'
        self.speed = self.turn_rate = 0.0  # what the wheels really give the body
        self.blocked = False  # it pushes against a wall or furniture
        self._body, self._room, self._troubles = body, room, troubles
        self._radius = float(np.abs(body.corners[:, 1]).max() + body.padding)
        self._counted, self._story_time = ORIGIN, 0.0
        self._commands = deque([(-math.inf, 0.0, 0.0)])
        # Wheels are never quite their nominal size or distance apart.
        self._scale, self._turn_scale = (1 + rng.normal(0.0, 0.01, 2)).tolist()

    def command(self, v: float, w: float) -> None:
        if math.isfinite(v + w):
            self._commands.append((self.t, clip(v, _TOP_SPEED), clip(w, _TOP_TURN_RATE)))

    def advance(self, t: float, story_time: float) -> None:
        dt, self.t = t - self.t, t
        while len(self._commands) > 1 and self._commands[1][0] + DELAY <= t + 1e-9:
            self._commands.popleft()
        sent, v, w = self._commands[0]
        if t - sent > COMMAND_TIMEOUT:
            v = w = 0.0
        self.v, self.w = _ramped(self.v, self.w, v, w, dt)
        self._move(dt, story_time)
        self._counted = self._counted.driven(self.v * self._scale, self.w * self._turn_scale, dt)
        if not acting(self._troubles, FrozenOdometry, story_time):
            self.odometry = Odometry(self._counted, self.v, self.w)

    def _move(self, dt: float, story_time: float) -> None:
        told, self._story_time = story_time - self._story_time, story_time
        hands = acting(self._troubles, Handled, story_time)
        v, w = (0.0, 0.0) if hands else self._traction(story_time)
        old, new = self.pose, self.pose.driven(v, w, dt)
        for x, y, yaw in (hand.shift(told) for hand in hands):
            new = Pose(new.x + x, new.y + y, wrap(new.yaw + yaw))
        stopped, turned = (
            new != old and self._runs_into_something(old, new),
            old._replace(yaw=new.yaw),
        )
        self.pose = (
            new if not stopped else old if self._runs_into_something(old, turned) else turned
        )
        self.speed, self.turn_rate = 0.0 if stopped else v, w
        self.blocked = stopped and not hands

    def _traction(self, story_time: float) -> tuple[float, float]:
        v, w, half_track = self.v, self.w, _HALF_TRACK * self._radius
        for slip in acting(self._troubles, WheelSlip, story_time):
            left = (v - w * half_track) * (1 - slip.left)
            right = (v + w * half_track) * (1 - slip.right)
            v, w = (left + right) / 2, (right - left) / (2 * half_track)
        return v, w

    def _runs_into_something(self, old: Pose, new: Pose) -> bool:
        if len(corners := self._body.corners) > 1:
            return self._room.touches(np.array([new.to_parent(x, y) for x, y in corners.tolist()]))
        room = self._room.clearance(new.x, new.y)
        return room < self._radius and room < self._room.clearance(old.x, old.y)


def braking(pose: Pose, v: float, w: float, step: float) -> list[Pose]:
    """Return the pose at each step until rest, from the moment at which a zero command acts."""
    poses = []
    while v or w:
        v, w = _ramped(v, w, 0.0, 0.0, step)
        poses.append(pose := pose.driven(v, w, step))
    return poses


def _ramped(v: float, w: float, to_v: float, to_w: float, dt: float) -> tuple[float, float]:
    return v + clip(to_v - v, _ACCELERATION * dt), w + clip(to_w - w, _TURN_ACCELERATION * dt)
