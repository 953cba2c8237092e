"""Processor time on one core: of the whole chain, and of EEMD beside PyEMD and pyemd-rs."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from sitpaa_ros.acoustic.chain import AcousticChain
from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.acoustic.eemd import NOISE_WIDTH, eemd
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.bench.scores import table
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.acoustic import trained_method
from sitpaa_ros.sim.acoustic import takes
from sitpaa_ros.sim.acoustic.desk import Desk

_TRIALS, _FRAMES = 20, 10
_SCRIPT = ("upright", "lean_forward", "lean_back", "hang_head", "raise_head", "holding_head")
_SECONDS_EACH = 10.0


def beat_frame(seed: int) -> tuple[Array, Array]:
    """Return a 480-sample frame with two beat tones, and the noise that PyEMD draws for a seed."""
    rng, t = np.random.default_rng(seed), np.arange(480) / RATE
    tones = np.sin(2 * np.pi * (np.outer(t, rng.uniform(700, 4000, 2)) + rng.random(2))) @ [1, 0.5]
    noise = np.random.RandomState(seed).standard_normal((_TRIALS, len(t)))
    return tones + 0.1 * rng.standard_normal(len(t)), noise


def eemd_speed() -> str:
    frames = [beat_frame(seed) for seed in range(_FRAMES)]
    runners: dict[str, Callable[[int], Array | None]] = {"sitpaa_ros": lambda n: eemd(*frames[n])}
    with suppress(ImportError):
        import PyEMD

        def by_pyemd(n: int) -> Array:
            ensemble = PyEMD.EEMD(_TRIALS, NOISE_WIDTH, parallel=False)
            ensemble.noise_seed(n)
            return ensemble.eemd(frames[n][0])

        runners["PyEMD"] = by_pyemd
    with suppress(ImportError):
        import pyemd_rs

        def by_rust(n: int) -> None:
            """It has no EEMD, so this times the trials and leaves out their mean."""
            signal, noise = frames[n]
            for trial in signal + NOISE_WIDTH * np.ptp(signal) * noise:
                pyemd_rs.emd(trial)

        runners["pyemd-rs"] = by_rust

    seconds = [[_timed(partial(run, n)) for run in runners.values()] for n in range(_FRAMES)]
    medians = np.median(seconds, axis=0)
    rows = [
        [name, f"{1000 * took:.1f}", f"{took / medians[0]:.1f}"]
        for name, took in zip(runners, medians, strict=True)
    ]
    title = f"EEMD of 480 samples at {_TRIALS} trials, median of {_FRAMES} frames"
    report = table(title, ["Code", "ms", "Times ours"], rows)
    if "PyEMD" not in runners:
        return f"{report}\nTo compare, run pip install EMD-signal pyemd-rs.\n"
    worst = max(np.abs(by_pyemd(n) - eemd(*frames[n])).max() for n in range(_FRAMES))
    return f"{report}\nThe largest difference from PyEMD's modes is {worst:.0e}.\n"


def chain_speed(settings: AcousticSettings) -> str:
    desk, blocks, rng = Desk("upright"), [], np.random.default_rng(0)
    for state in _SCRIPT:
        desk.show(state)
        blocks += [(desk.t, desk.sound(0.1)) for _ in range(round(_SECONDS_EACH / 0.1))]
    empty_scene = takes.calibration(desk.scene, rng)

    def times_real_time(name: str) -> str:
        chain = AcousticChain(
            trained_method(replace(settings, method=name), empty_scene), 0.5, RATE
        )
        return f"{desk.t / _timed(lambda: [chain.step(*block) for block in blocks]):.0f}"

    rows = [[name, times_real_time(name)] for name in ("profile", "paper")]
    title = f"The whole chain on {desk.t:.0f} s of a simulated person, in blocks of 0.1 s"
    return table(title, ["Method", "Times real time"], rows)


def _timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
