from pathlib import Path

import numpy as np
import pytest

from sitpaa_ros.acoustic.eemd import NOISE_WIDTH, eemd
from sitpaa_ros.bench.acoustic.speed import beat_frame


def test_it_gives_the_modes_that_pyemd_gave_for_the_same_noise():
    expected = np.load(Path(__file__).with_name("pyemd_modes.npz"))  # from PyEMD 1.10, seed 0
    modes = eemd(expected["signal"], np.random.RandomState(0).standard_normal((20, 120)))
    np.testing.assert_allclose(modes, expected["modes"], atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_an_installed_pyemd(seed):
    reference = pytest.importorskip("PyEMD", reason="needs pip install EMD-signal")
    signal, noise = beat_frame(seed)
    ensemble = reference.EEMD(len(noise), NOISE_WIDTH, parallel=False)
    ensemble.noise_seed(seed)
    np.testing.assert_allclose(eemd(signal, noise), ensemble.eemd(signal), atol=1e-9)


def test_the_fast_modes_hold_a_movement_and_leave_breathing_out():
    t = np.arange(400) / 100
    movement, breathing = np.sin(2 * np.pi * 12 * t), np.sin(2 * np.pi * 0.3 * t)
    modes = eemd(movement + breathing, np.random.default_rng(0).standard_normal((20, 400)), 3)
    assert np.std(modes[:3].sum(axis=0) - movement) < 0.1
    assert np.std(modes[3] - breathing) < 0.1
