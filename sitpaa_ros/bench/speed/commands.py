"""The commands that are timed, each on an input of any length."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.speed.inputs import WRITERS, Run
from sitpaa_ros.geometry import ORIGIN
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.recordings.labels import Interval, write_labels
from sitpaa_ros.recordings.ranges_csv import Row, write_rows
from sitpaa_ros.sim.uwb import ANTENNA_HEIGHT, true_ranges

Arguments = list[object]
# Writes an input of that many seconds into the folder, and returns the command's arguments.
Command = Callable[[Run, int, Path], Arguments]


def _replay(kind: str, run: Run, seconds: int, folder: Path) -> Arguments:
    return ["replay", *WRITERS[kind](run, seconds, folder / "input"), "--jsonl"]


def _simulate(_run: Run, seconds: int, folder: Path) -> Arguments:
    laps = [[4, 0], [4, 4], [0, 4], [0, 0]] * max(seconds // 30, 1)
    (folder / "laps.yaml").write_text(json.dumps({"person": {"does": [{"walk": laps}]}}))
    return ["simulate", folder / "laps.yaml", "--out", folder / "out"]


def _report(run: Run, seconds: int, folder: Path) -> Arguments:
    bag = WRITERS["bag of UWB and radar"](run, seconds, folder / "bag")
    write_labels(folder / "labels.csv", (Interval(t, t + 1, "walking") for t in range(seconds)))
    return ["replay", *bag, "--labels", folder / "labels.csv", "--out", folder / "out"]


def _calibrate_uwb(_run: Run, seconds: int, folder: Path) -> Arguments:
    exact = true_ranges(np.array([[1.0, 1.0, ANTENNA_HEIGHT]] * 2), ORIGIN)
    measured = np.random.default_rng(0).normal(exact + 0.1, 0.02, (20 * seconds + 50, 4))
    rows = (Row(Ranges.of(n / 20, metres), ORIGIN) for n, metres in enumerate(measured.tolist()))
    write_rows(folder / "ranges.csv", rows)
    return ["calibrate", "uwb", folder / "ranges.csv"]


def _calibrate_radar(run: Run, seconds: int, folder: Path) -> Arguments:
    capture = WRITERS["radar capture"](run, seconds + 5, folder / "capture")
    return ["calibrate", "radar", *capture, "--tilt", 0]


REPLAYS: dict[str, Command] = {kind: partial(_replay, kind) for kind in WRITERS}
COMMANDS: dict[str, Command] = {
    "simulate --out": _simulate,
    "replay --out --labels, of a bag": _report,
    "calibrate uwb": _calibrate_uwb,
    "calibrate radar": _calibrate_radar,
}
