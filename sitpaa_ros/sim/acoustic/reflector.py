"""A point reflector heard through a bad sound card, in continuous time: the paper's equation 6.

It shares no step with the receiver or with the rest of the simulator, so it can check the range.
"""

from collections.abc import Sequence

import numpy as np

from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP, SPEED_OF_SOUND, Chirp
from sitpaa_ros.geometry import Array

_DIRECT = 0.08  # of full scale


def reflector_sound(
    distance: float,
    seconds: float,
    rng: np.random.Generator,
    *,
    drift: float = 0.0,
    jumps: Sequence[float] = (),
    echo: float = -27.0,
    noise: float = -40.0,
    rate: int = RATE,
    chirp: Chirp = SITPAA_CHIRP,
) -> Array:
    """The delay changes at random at the times `jumps`. Levels are in dB of the direct path."""
    t = np.arange(round(seconds * rate)) / rate
    delays = rng.uniform(0.0, 0.3, len(jumps) + 1)
    played = t * (1 + drift) - delays[np.searchsorted(jumps, t)]

    def sweep(at: Array) -> Array:
        since = at % chirp.period
        slope = (chirp.stop - chirp.start) / chirp.duration
        return np.cos(2 * np.pi * (chirp.start + slope * since / 2) * since) * (
            since < chirp.duration
        )

    reflected = 10 ** (echo / 20) * sweep(played - 2 * distance / SPEED_OF_SOUND)
    return _DIRECT * (sweep(played) + reflected + 10 ** (noise / 20) * rng.standard_normal(len(t)))
