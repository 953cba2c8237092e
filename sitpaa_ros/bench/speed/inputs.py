"""Recordings of any length, of every kind, made by repeating one simulated run."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.config import Config
from sitpaa_ros.devices.radar.encoder import encode
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.recordings.point_clouds import write_npz
from sitpaa_ros.recordings.ranges_csv import Row, write_rows
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.acoustic.desk import Desk
from sitpaa_ros.sim.bag import BagTap
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.world import World
from sitpaa_ros.tracking.scan import Scan

_SOUND_SECONDS = 10.0


class Run:
    """The story's measurements. It takes a `BagTap`'s calls, and can make them again."""

    def __init__(self, config: Config) -> None:
        self.calls: list[tuple[str, float, tuple[Any, ...]]] = []
        world = World(load_scenario("story"), config)
        self.log = closed_loop.run(world, config, tap=self)
        self._duration = math.ceil(world.t)
        self.sound = Desk("upright").sound(_SOUND_SECONDS)

    def odometry(self, t: float, pose: Pose, v: float, w: float) -> None:
        self.calls.append(("odometry", t, (pose, v, w)))

    def ranges(self, ranges: Ranges) -> None:
        self.calls.append(("ranges", ranges.t, (ranges,)))

    def scan(self, scan: Scan) -> None:
        """Left out: it would fill most of a long bag."""

    def points(self, t: float, points: Array) -> None:
        self.calls.append(("points", t, (points,)))

    def repeated(self, seconds: float) -> Iterator[tuple[str, float, tuple[Any, ...]]]:
        laps = itertools.count(0, self._duration)
        calls = ((kind, t + start, rest) for start in laps for kind, t, rest in self.calls)
        return itertools.takewhile(lambda call: call[1] < seconds, calls)

    def rows(self, seconds: float) -> Iterator[Row]:
        pose = Pose()
        for kind, t, rest in self.repeated(seconds):
            if kind == "odometry":
                pose = rest[0]
            elif kind == "ranges":
                yield Row(rest[0]._replace(t=t), pose)

    def frames(self, seconds: float) -> Iterator[tuple[float, Frame]]:
        clouds = ((t, rest[0]) for kind, t, rest in self.repeated(seconds) if kind == "points")
        return ((t, Frame(points, number=n)) for n, (t, points) in enumerate(clouds, start=1))


def _csv(run: Run, seconds: float, path: Path) -> list[Path]:
    write_rows(path, run.rows(seconds))
    return [path]


def _logs(run: Run, seconds: float, path: Path) -> list[Path]:
    line = "DIST,2,AN0,0C25,0.00,0.00,0.00,{:.2f},AN1,820C,0.00,0.00,0.00,{:.2f}\r\n"
    paths = [path.with_suffix(".a"), path.with_suffix(".b")]
    for antenna, log in enumerate(paths):
        ranges = (np.nan_to_num(row.ranges.metres[antenna::2]) for row in run.rows(seconds))
        log.write_text("".join(line.format(*legs) for legs in ranges))
    return paths


def _capture(run: Run, seconds: float, path: Path) -> list[Path]:
    with path.open("wb") as file:
        file.writelines(encode(frame) for _, frame in run.frames(seconds))
    return [path]


def _clouds(run: Run, seconds: float, path: Path) -> list[Path]:
    write_npz(path.with_suffix(".npz"), list(run.frames(seconds)))
    return [path.with_suffix(".npz")]


def _sound(run: Run, seconds: float, path: Path) -> list[Path]:
    with soundfile.SoundFile(path, "w", RATE, 1, format="WAV") as file:
        for start in np.arange(0, seconds, _SOUND_SECONDS):
            file.write(run.sound[: round((seconds - start) * RATE)])
    return [path]


def _bag(run: Run, seconds: float, path: Path) -> list[Path]:
    with closing(BagWriter(path)) as bag:
        tap = BagTap(bag)
        for kind, t, rest in run.repeated(seconds):
            getattr(tap, kind)(*([rest[0]._replace(t=t)] if kind == "ranges" else [t, *rest]))
    return [path]


WRITERS: dict[str, Callable[[Run, float, Path], list[Path]]] = {
    "ranges CSV": _csv,
    "two UWB logs": _logs,
    "radar capture": _capture,
    "point clouds": _clouds,
    "sound": _sound,
    "bag of UWB and radar": _bag,
}
