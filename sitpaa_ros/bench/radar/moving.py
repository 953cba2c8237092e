"""Real clouds of a radar on a vehicle: how much of the still world passes for people.

The set has no odometry, so the speed is fitted to the Doppler, and turns are left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter

from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.frame import Frame, Stamped
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.recordings.point_clouds import read_npz

_MOVING = 0.3  # m/s
_VEHICLE = 1.0  # m ahead of the radar, to which its own body reaches
_ALL = RadarBridgeSettings(on_robot=True, volume=(0, 20, -20, 20, -20, 20))
_BEYOND = _ALL.updated({"excluded_zones": (0, _VEHICLE, -1, 1, -1, 1)})


def report(folder: Path) -> str:
    rows = []
    for path in sorted(folder.glob("*.npz")):
        frames = list(read_npz(path))
        speeds = median_filter([_speed(frame) for _, frame in frames], 5)
        moving = speeds > _MOVING
        trials = (0 * speeds, _BEYOND), (speeds, _BEYOND), (speeds, _ALL)
        shares = (np.mean(_spotted(frames, *trial)[moving]) for trial in trials)
        rows.append([path.stem, int(moving.sum()), *map(percent, shares)])
    header = ["Run", "Frames in motion", "As if it stood", "With its speed", "And its body in view"]
    return table("A real radar that moves: frames in which somebody is seen", header, rows)


def _spotted(frames: Sequence[Stamped], speeds: Array, settings: RadarBridgeSettings) -> Array:
    """Tell for each frame whether it has a spot with points."""
    times, tracker = [t for t, _ in frames], SpotTracker(settings)
    driven = np.cumsum(speeds * np.diff(times, prepend=times[0]))
    scenes = (tracker.step(t, frame, Pose(x)) for (t, frame), x in zip(frames, driven, strict=True))
    return np.array([any(not spot.unseen for spot in scene.spots) for scene in scenes])


def _speed(frame: Frame) -> float:
    """Most points are still, and close in at its speed times the cosine of their bearing."""
    points = frame.points[frame.points[:, 0] > _VEHICLE]
    ranges = np.linalg.norm(points[:, :3], axis=1)
    return float(np.median(-points[:, 3] * ranges / points[:, 0])) if len(points) else 0.0
