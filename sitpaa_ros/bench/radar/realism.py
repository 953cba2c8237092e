"""The simulated radar beside real People Tracking captures, as the tracker sees both."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.scores import table
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.recordings.radar import read_frames
from sitpaa_ros.sim.radar.routines import routine
from sitpaa_ros.sim.radar.scenes import filmed

CAPTURE_MOUNT = RadarBridgeSettings(height=2.0, tilt=math.radians(15))  # as configured there
_SITES = {
    "first site": ("pt40_one_track", "pt40_long_up_to_two_tracks", "pt40_three_then_one_track"),
    "second site": ("pt40_second_site_two_tracks",),
}
_SIMULATED_PEOPLE = 12


def report(captures: Path) -> str:
    columns = {
        site: _figures(
            read_frames(captures / f"{name}.bin", CAPTURE_MOUNT.frame_period) for name in names
        )
        for site, names in _SITES.items()
    }
    columns["simulated"] = simulated = _figures(map(_simulated, range(_SIMULATED_PEOPLE)))
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in simulated]
    return table("Real and simulated clouds: median (quartiles)", ["figure", *columns], rows)


def _simulated(seed: int) -> list[Stamped]:
    rng = np.random.default_rng(seed)
    return [
        (shot.t, shot.frame) for shot in filmed(routine(rng, 20), CAPTURE_MOUNT, rng, tracks=True)
    ]


def _figures(recordings: Iterable[Iterable[Stamped]]) -> dict[str, str]:
    values: dict[str, list[float]] = defaultdict(list)
    for frames in recordings:
        tracker, heights = SpotTracker(CAPTURE_MOUNT), dict[int, float]()
        for t, frame in frames:
            spots = tracker.step(t, frame).spots
            strays = len(frame.points) - sum(len(spot.points) for spot in spots)
            values[f"points off people, room {'in use' if spots else 'empty'}"].append(strays)
            for spot in spots:
                walks = math.hypot(spot.vx, spot.vy) > 0.5
                values[f"points on {'a walker' if walks else 'others'}"].append(len(spot.points))
                if walks and len(spot.points) >= 5:
                    x, y, z, doppler = spot.points.std(axis=0)
                    values["a walker's spread on the plan, cm"].append(100 * math.hypot(x, y))
                    values["a walker's spread in height, cm"].append(100 * z)
                    values["a walker's spread in Doppler, cm/s"].append(100 * doppler)
                    step = abs(spot.z - heights.get(spot.id, spot.z))
                    values["a walker's step in height, mm"].append(1000 * step)
                heights[spot.id] = spot.z
    return {
        name: "{:.0f} ({:.0f} to {:.0f})".format(*np.percentile(values[name], [50, 25, 75]))
        for name in sorted(values)
    }
