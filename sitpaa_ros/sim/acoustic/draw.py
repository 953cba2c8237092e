"""Random parameters, from ranges that training and testing do not share."""

from dataclasses import dataclass

import numpy as np

from sitpaa_ros.geometry import Array

# Shares of a parameter's span. Tests get both extremes, and a gap in the middle.
_TRAINING = ((0.05, 0.45), (0.55, 0.95))
_HELD_OUT = ((0.0, 0.05), (0.45, 0.55), (0.95, 1.0))


@dataclass(frozen=True)
class Draw:
    rng: np.random.Generator
    held_out: bool

    def __call__(self, low: float, high: float) -> float:
        bands = _HELD_OUT if self.held_out else _TRAINING
        return low + (high - low) * self.rng.uniform(*bands[self.rng.integers(len(bands))])


def wander(t: Array, seed: int, columns: int, band: tuple[float, float]) -> Array:
    """Return smooth noise of unit variance, falling as 1/f over a band in Hz: times x columns.

    It is a function of time, so a stream may be computed in any pieces.
    """
    rng = np.random.default_rng(seed)
    frequencies = np.geomspace(*band, 10) * rng.uniform(0.8, 1.25, 10)
    amplitudes = np.tile(1 / frequencies / np.linalg.norm(1 / frequencies), 2)[:, None]
    phases = 2 * np.pi * np.outer(t, frequencies)
    waves = np.hstack([np.sin(phases), np.cos(phases)])
    return waves @ (amplitudes * rng.standard_normal((len(amplitudes), columns)))
