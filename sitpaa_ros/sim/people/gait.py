"""Footsteps that carry a pelvis along any path: forwards, sideways, backwards or on the spot."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.people.build import ANKLE_HEIGHT, Build
from sitpaa_ros.sim.people.skeleton import (
    FEET,
    HEADING,
    PLACE,
    SIDES,
    X,
    Y,
    Z,
    direction,
    foot_under,
)

FPS = 30.0
_CORNER_RADIUS = 0.25  # m
_PATH_STEP = 0.02  # m
# m/s. Who is faster swings the stick in stride, or has a frame on wheels.
FASTEST_STEP_TO = {"none": 0.0, "stick": 0.35, "frame": 0.27}
_RESTS = {"stick": (0.05, 0.5), "frame": (0.6, 1.2)}  # s in which only the aid moves


def ease(frames: int) -> Array:
    """Rise smoothly from just above 0 to 1."""
    return 0.5 - 0.5 * np.cos(np.pi * np.arange(1, frames + 1) / frames)


def paced_path(waypoints: Array, speed: float, ramp_up: float, ramp_down: float) -> Array:
    """Return a place per frame along the waypoints, with rounded corners, from rest to rest."""
    along = _lengths(waypoints)
    path = _resampled(waypoints, along, np.linspace(0, along[-1], 2 + int(along[-1] / _PATH_STEP)))
    # A point reflection at each end keeps the smoothing from moving the ends.
    margin = round(4 * _CORNER_RADIUS / _PATH_STEP)
    padded = np.pad(path, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    path = gaussian_filter1d(padded, _CORNER_RADIUS / _PATH_STEP, axis=0)[margin:-margin]

    rise, fall = ease(max(1, round(ramp_up * FPS))), ease(max(1, round(ramp_down * FPS)))[::-1]
    cruise = max(0, round(along[-1] / speed * FPS - rise.sum() - fall.sum()))
    progress = np.cumsum(np.concatenate([rise, np.ones(cruise), fall]))
    # Pacing by the length before rounding slows the walker in corners, as people do.
    return _resampled(path, np.linspace(0, 1, len(path)), progress / progress[-1])


def stepped(
    build: Build, rng: np.random.Generator, start: Array, places: Array, headings: Array
) -> Array:
    """Return the channels of a body that follows the path and ends with its feet together."""
    speeds = np.linalg.norm(np.diff(places, axis=0, prepend=start[None, PLACE]), axis=1) * FPS
    lead_in = round(0.25 * build.step_time * FPS)  # the first foot lifts before the pelvis moves
    path = np.column_stack([places, headings, speeds])
    path = np.pad(path, ((lead_in, round(2.5 * FPS)), (0, 0)), "edge")
    frames = np.tile(start, (len(path), 1))
    frames[:, PLACE], frames[:, HEADING] = path[:, :2], path[:, 2]

    sway = np.zeros(len(frames))
    leg, now, closing_steps = int(rng.integers(2)), 0, 0
    while closing_steps < 2:
        speed = path[min(now + 10, len(path) - 1), 3]
        duration = build.step_time * np.clip(speed, 0.45, 2.0) ** -0.3 * rng.uniform(0.93, 1.07)
        step = round(duration * FPS)
        swing = round(step * build.swing_share)
        # A foot lands where the pelvis will be in the middle of its stance.
        mid_stance = min(now + swing + round(0.4 * (2 * step - swing)), len(path) - 1)
        landing = foot_under(build, path[mid_stance, :2], path[mid_stance, 2], SIDES[leg])
        landing[:2] += rng.normal(0.0, 0.015, 2)
        _swing(build, frames[now:, FEET[leg]], landing, swing)
        sway[now : now + step] = -SIDES[leg] * 0.12 * build.stance
        closing_steps += mid_stance >= lead_in + len(places)
        leg, now = 1 - leg, now + step
    frames = frames[:now]
    sway = gaussian_filter1d(sway[:now], 4) * np.minimum(1, np.sin(np.linspace(0, np.pi, now)) * 5)
    frames[:, PLACE] += sway[:, None] * direction(frames[:, HEADING] + np.pi / 2)
    frames[:, Z] -= _dip(build, frames)
    return frames


def stepped_to(
    build: Build, rng: np.random.Generator, start: Array, places: Array, headings: Array
) -> Array:
    """The same for someone who leans on an aid: it moves, one foot steps, the other draws level."""
    path = np.column_stack([places, headings])
    frames = np.tile(start, (len(path) + round(6 * FPS), 1))
    sway = np.zeros(len(frames))
    leading, rest, passing = int(rng.integers(2)), rng.uniform(*_RESTS[build.aid]), rng.random()
    now = 0
    while now < len(path):
        rested, *steps = np.rint(
            FPS
            * np.array([rest, 1.2 * build.step_time, build.step_time])
            * rng.uniform(0.8, 1.2, 3)
        ).astype(int)
        end = now + rested + sum(steps)
        # The second foot lands a little behind the first, or a little past it.
        goals = end, end + round((0.3 * passing - 0.1) * sum(steps))
        now += rested
        for leg, step, goal in zip((leading, 1 - leading), steps, goals, strict=True):
            x, y, heading = path[min(goal, len(path) - 1) if end < len(path) else -1]
            landing = foot_under(build, np.array([x, y]), heading, SIDES[leg])
            landing[:2] += rng.normal(0.0, 0.015, 2)
            _swing(build, frames[now:, FEET[leg]], landing, round(step * build.swing_share))
            sway[now : now + step] = -SIDES[leg] * 0.12 * build.stance
            now += step
    frames = frames[: now + round(0.4 * FPS)]
    between = gaussian_filter1d((frames[:, FEET[0]] + frames[:, FEET[1]]) / 2, 5, axis=0)
    # The pelvis need not have started midway between the feet.
    fading = 1 - np.pad(ease(round(FPS)), (0, len(frames)), "edge")[: len(frames), None]
    body = between[:, [0, 1, 3]]
    frames[:, [X, Y, HEADING]] = body + fading * (start[[X, Y, HEADING]] - body[0])
    sway = gaussian_filter1d(sway[: len(frames)], 4)
    frames[:, PLACE] += sway[:, None] * direction(frames[:, HEADING] + np.pi / 2)
    frames[:, Z] -= _dip(build, frames)
    return frames


def _swing(build: Build, foot: Array, landing: Array, frames: int) -> None:
    lift = build.foot_lift * min(1.0, 0.15 + float(np.linalg.norm(landing[:2] - foot[0, :2])))
    foot[:frames] += ease(frames)[:, None] * (landing - foot[0])
    foot[:frames, 2] = ANKLE_HEIGHT + lift * np.sin(np.pi * np.linspace(0, 1, frames) ** 0.7)
    foot[frames:] = landing


def _dip(build: Build, frames: Array) -> Array:
    """Return how far the pelvis sinks while the feet are apart."""
    apart = np.linalg.norm(frames[:, FEET[0]][:, :2] - frames[:, FEET[1]][:, :2], axis=1)
    half_stride_squared = np.maximum(apart**2 - build.stance**2, 0) / 4
    return gaussian_filter1d(0.4 * half_stride_squared / (2 * build.leg), 2)


def _lengths(points: Array) -> Array:
    return np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def _resampled(points: Array, at: Array, wanted: Array) -> Array:
    return np.column_stack([np.interp(wanted, at, column) for column in points.T])
