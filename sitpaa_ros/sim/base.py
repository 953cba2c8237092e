"""A differential-drive base, with the delay, limits and timeout of a real controller."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Pose, clip

RADIUS = 0.25  # m
COMMAND_TIMEOUT = 0.5  # s, as in diff_drive_controller
_DELAY = 0.1  # s
_ACCELERATION, _TURN_ACCELERATION = 2.5, 3.2  # as in Nav2's velocity smoother
_TOP_SPEED, _TOP_TURN_RATE = 2.0, 2.5


class Base:
    def __init__(self, rng: np.random.Generator, pose: Pose = ORIGIN) -> None:
        self.pose = self.odometry = pose
        self.t = self.v = self.w = 0.0
        self._commands = deque([(-math.inf, 0.0, 0.0)])
        # Wheels are never quite their nominal size or distance apart.
        self._scale, self._turn_scale = 1 + rng.normal(0.0, 0.01, 2)

    def command(self, v: float, w: float) -> None:
        if math.isfinite(v + w):
            self._commands.append((self.t, clip(v, _TOP_SPEED), clip(w, _TOP_TURN_RATE)))

    def advance(self, t: float) -> None:
        dt, self.t = t - self.t, t
        while len(self._commands) > 1 and self._commands[1][0] + _DELAY <= t + 1e-9:
            self._commands.popleft()
        sent, v, w = self._commands[0]
        if t - sent > COMMAND_TIMEOUT:
            v = w = 0.0
        self.v += clip(v - self.v, _ACCELERATION * dt)
        self.w += clip(w - self.w, _TURN_ACCELERATION * dt)
        self.pose = self.pose.driven(self.v, self.w, dt)
        self.odometry = self.odometry.driven(self.v * self._scale, self.w * self._turn_scale, dt)
