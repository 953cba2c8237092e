"""A person who performs a motion, but goes round the robot, or waits for it.

The motion is fixed beforehand. What reacts is the person's clock, and an offset of their body.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.body import JOINTS, KNEES, Motion
from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim.detour import choose_way
from sitpaa_ros.sim.room import Room

# A state is the clock, its pace, and x and y of the offsets of the trunk and of each foot.
_CLOCK, _PACE, _TRUNK, _FEET, _STATE_SIZE = 0, 1, 2, 4, 8
_LEGS = np.array(
    [
        [JOINTS.index(f"{s}_{joint}") for joint in ("knee", "ankle", "toe")]
        for s in ("left", "right")
    ]
)
_STEPPING = "walking", "lingering"  # only then can anyone dodge; someone who falls cannot
_GLANCE = 0.1  # s between decisions
_FORESIGHT = 15.0  # s, in which the slowest walk two metres
_HALT_TIME = 0.3  # s from full pace to rest: about half a step
_SIDE_SPEED = 0.8  # m/s, at most
_CATCH_UP = 2.0  # m that a foot makes up for each m of its own swing
_CATCH_UP_SPEED = 2.0  # m/s, at most
_WIDEST_STRADDLE = 0.3  # m that a planted foot may be left behind
_WAITING = 0.2  # of the full pace


class Track(NamedTuple):
    """Where someone really was, and what they did, at each step of the world."""

    joints: Array  # steps x JOINTS x 3
    labels: Array
    waiting: Array  # they stand because the robot is in their way

    @property
    def places(self) -> Array:
        return self.joints[:, 0, :2]

    @property
    def knees(self) -> Array:
        """The point on the floor between the knees."""
        return self.joints[:, KNEES, :2].mean(axis=1)


class Walker:
    def __init__(self, motion: Motion, room: Room, robot_radius: float) -> None:
        self._motion, self._room, self._robot_radius = motion, room, robot_radius
        self._joints, self._fps = np.ascontiguousarray(motion.joints, float), float(motion.fps)
        pelvis = self._joints[:, 0, :2]
        stepping = np.isin(motion.labels, _STEPPING)
        steps = np.linalg.norm(np.diff(pelvis, axis=0, prepend=pelvis[:1]), axis=1)
        self._path = np.column_stack([pelvis, np.cumsum(steps * stepping)])
        self._falling = motion.labels == "fall"
        self._state = np.zeros(_STATE_SIZE)
        self._state[_PACE] = 1.0
        self._states: list[Array] = []
        self._way, self._next_glance = (0.0, 0.0, 0.0, 1.0), 0.0

    @property
    def clock(self) -> float:
        """How far they are through their motion, in its seconds."""
        return self._state.item(_CLOCK)

    def advance(self, dt: float, robot: Pose) -> None:
        self._next_glance -= dt
        if self._next_glance < 1e-9:
            self._next_glance, self._way = _GLANCE, self._look(robot)
        _step(self._state, self._joints, self._path, self._fps, *self._way, dt)

    def record(self) -> None:
        self._states.append(self._state.copy())

    def body(self) -> Array:
        return _posed(self._joints, self._fps, self._state[None])[0]

    def track(self) -> Track:
        """Return all that was recorded."""
        states = np.array(self._states).reshape(-1, _STATE_SIZE)
        labels = self._motion.labels[self._motion.frame(states[:, _CLOCK])]
        waiting = (states[:, _PACE] < _WAITING) & np.isin(labels, _STEPPING)
        labels = np.where(waiting, "stopped", labels)
        return Track(_posed(self._joints, self._fps, states), labels, waiting)

    def _look(self, robot: Pose) -> tuple[float, float, float, float]:
        frame = min(int(self.clock * self._fps), len(self._path) - 1)
        path = self._path[frame : frame + round(_FORESIGHT * self._fps)]
        offset = self._state[_TRUNK:_FEET]
        soon = min(round(_HALT_TIME * self._fps), len(path) - 1)
        if path[soon, 2] == path[0, 2] or self._falling[frame]:
            return offset[0], offset[1], 0.0, 1.0
        obstacle = np.array([robot.x, robot.y, self._robot_radius])
        return choose_way(path, offset, obstacle, self._room.segments, self._room.circles)


@compiled
def _step(
    state: Array,
    joints: Array,
    path: Array,
    fps: float,
    to_x: float,
    to_y: float,
    slope: float,
    pace: float,
    dt: float,
) -> None:
    state[_PACE] += min(max(pace - state[_PACE], -dt / _HALT_TIME), dt / _HALT_TIME)
    frames = state[_PACE] * dt * fps
    now = min(int(state[_CLOCK] * fps), len(joints) - 1)
    then = min(now + 1, len(joints) - 1)
    state[_CLOCK] += frames / fps

    aside = min(
        slope * min(pace / max(state[_PACE], 1e-3), 1.0) * frames * (path[then, 2] - path[now, 2]),
        _SIDE_SPEED * dt,
    )
    _approach(state, _TRUNK, to_x, to_y, aside)
    x, y = state[_TRUNK], state[_TRUNK + 1]
    for leg in range(2):  # a planted foot stays put, and catches up when it swings
        foot, ankle = _FEET + 2 * leg, joints[:, _LEGS[leg, 1]]
        swing = math.hypot(ankle[then, 0] - ankle[now, 0], ankle[then, 1] - ankle[now, 1])
        dragged = math.hypot(x - state[foot], y - state[foot + 1]) - _WIDEST_STRADDLE
        _approach(
            state, foot, x, y, max(min(_CATCH_UP * swing * frames, _CATCH_UP_SPEED * dt), dragged)
        )


@compiled
def _approach(state: Array, part: int, x: float, y: float, most: float) -> None:
    east, north = x - state[part], y - state[part + 1]
    apart = math.hypot(east, north)
    if apart <= most:
        state[part], state[part + 1] = x, y
    else:
        state[part] += east * most / apart
        state[part + 1] += north * most / apart


@compiled
def _posed(joints: Array, fps: float, states: Array) -> Array:
    """Return the joints for each state."""
    bodies = np.empty((len(states), joints.shape[1], 3))
    for index, state in enumerate(states):
        position = min(state[_CLOCK] * fps, len(joints) - 1)
        before = int(position)
        after, share, body = min(before + 1, len(joints) - 1), position - before, bodies[index]
        for joint in range(joints.shape[1]):
            for axis in range(3):
                start = joints[before, joint, axis]
                body[joint, axis] = start + share * (joints[after, joint, axis] - start)
                body[joint, axis] += state[_TRUNK + axis] if axis < 2 else 0.0
        floor = min(body[_LEGS[0, 1], 2], body[_LEGS[1, 1], 2])
        for leg in range(2):
            # Someone who halts in mid-stride sets the lifted foot down.
            sinking = (body[_LEGS[leg, 1], 2] - floor) * (1 - state[_PACE]) ** 2
            for part in range(3):
                joint, weight = _LEGS[leg, part], 1.0 if part else 0.5  # a knee is half way up
                body[joint, 0] += weight * (state[_FEET + 2 * leg] - state[_TRUNK])
                body[joint, 1] += weight * (state[_FEET + 2 * leg + 1] - state[_TRUNK + 1])
                body[joint, 2] -= weight * sinking
    return bodies
