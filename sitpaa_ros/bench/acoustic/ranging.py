"""The range of the first echo: through delay jumps and drift, and in real recordings."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic.ranging import Echo
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.bench.scores import table
from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.replay import sound
from sitpaa_ros.replay.records import Options
from sitpaa_ros.sim.acoustic.reflector import reflector_sound

TOLERANCE = 0.01  # m
GRACE = 0.2  # s after a jump
_JUMPS = 1.0, 2.0, 3.0  # s
_HAND = "iphone_b.wav", 3.8, 6.3  # s


class Tracking(NamedTuple):
    worst_error: float  # m, outside the grace after a jump; infinite if a range is missing
    recovery: float  # s from a jump to the last range that is out of tolerance


def track(distance: float, drift: float, rng: np.random.Generator) -> Tracking:
    jumps = _JUMPS + rng.uniform(0, 0.1, len(_JUMPS))
    samples = reflector_sound(distance, 4.0, rng, drift=drift, jumps=jumps.tolist())
    results = load_chain(AcousticSettings()).step(0.0, samples)
    echoes = [(one.t, one.range or np.inf) for one in results if isinstance(one, Echo)]
    t, ranges = np.array(echoes).T
    starts = np.append(0.0, jumps)
    since, errors = t - starts[np.searchsorted(starts, t) - 1], np.abs(ranges - distance)
    return Tracking(errors[since > GRACE].max(), since[errors > TOLERANCE].max(initial=0.0))


def simulated(seed: int) -> str:
    rng, rows = np.random.default_rng(seed), []
    for drift in (0.0, 50e-6, -50e-6):
        error, recovery = np.max([track(d, drift, rng) for d in np.linspace(0.35, 1.5, 24)], axis=0)
        rows.append([f"{drift * 1e6:+.0f}", f"{error * 1000:.1f}", f"{recovery:.2f}"])
    header = ["Drift (ppm)", "Worst error (mm)", "Slowest recovery (s)"]
    return table(
        "A simulated reflector at 0.35 to 1.5 m, through 72 delay jumps a row", header, rows
    )


def real_ranges(folder: Path) -> dict[str, tuple[Array, Array, list[str]]]:
    """Return the times, the ranges and the replay's notes of each file that `index.csv` lists."""
    replayed = {}
    with (folder / "index.csv").open() as index:
        for row in csv.DictReader(index):
            duration, gap = float(row["chirp_ms"]) / 1000, float(row["gap_ms"]) / 1000
            chirp = f"{row['f_start_hz']}:{row['f_stop_hz']}:{duration}:{duration + gap}"
            notes: list[str] = []
            records = sound.replay(folder / row["file"], Options(Config(), chirp, notes.append))
            t, ranges = np.array([(one["t"], one["range"]) for one in records], float).T
            replayed[row["file"]] = t, ranges, notes
    return replayed


def real(folder: Path) -> str:
    replayed = real_ranges(folder)
    name, start, end = _HAND
    t, ranges, _ = replayed[name]
    hand = ranges[(t >= start) & (t <= end)]
    rows = [[file, notes[0]] for file, (_, _, notes) in replayed.items()]
    return (
        f"{table('Real recordings', ['File', 'Lock'], rows)}\n"
        f"The hand in {name}, {start} to {end} s: {hand.min():.3f} to {hand.max():.3f} m, "
        f"median {np.median(hand):.3f} m.\n"
    )
