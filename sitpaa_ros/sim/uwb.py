"""Ranges from two antennas to two legs, with the errors that DWM1001 modules were seen to make."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from sitpaa_ros.body import JOINTS, KNEES
from sitpaa_ros.geometry import Array, Pose

_HIPS = [JOINTS.index("left_hip"), JOINTS.index("right_hip")]
ANTENNA_HEIGHT = 0.5  # m
BASELINE = 0.6  # m
# A body hides one link, one leg, or everything.
_SHADOWED_LINKS = np.array([*np.eye(4), (1, 1, 0, 0), (0, 0, 1, 1), *[np.ones(4)] * 4])
_SHADOW_DROPOUTS = 0.13  # share of ranges lost beyond the usual


@dataclass(frozen=True)
class UwbErrors:
    """The defaults are those of PANS in line of sight."""

    bias: tuple[float, float] = (0.02, 0.12)  # m; each link draws its own
    white: float = 0.021  # m
    drift: float = 0.03  # m
    drift_time: float = 1.6  # s
    dropouts: float = 0.02  # share of ranges
    outliers: float = 0.0  # share of ranges that are 0.3 to 1 m too long
    shadows: float = 0.0  # per second; each adds 0.5 to 1.6 m for 1 to 5 s
    gaps: float = 0.0  # per second; each loses every range for 0.3 to 3 s


ERROR_LEVELS = {
    "none": UwbErrors((0.0, 0.0), 0.0, 0.0, dropouts=0.0),
    "typical": UwbErrors(),
    # Uncalibrated modules on a moving rig, at a steep angle.
    "pessimistic": UwbErrors((0.28, 0.53), 0.03, 0.09, dropouts=0.039, outliers=0.005),
    "shadowed": UwbErrors(outliers=0.002, shadows=0.08, gaps=0.03),
}


def modules_on(joints: Array, up_the_thigh: float = 0.15) -> Array:
    """Return where the left and right modules are, for joints of any leading shape."""
    knees = joints[..., KNEES, :]
    return knees + up_the_thigh * (joints[..., _HIPS, :] - knees)


def true_ranges(modules: Array, robot: Pose) -> Array:
    """Return the four distances, in the order of `legs.ranges.LINKS`."""
    antennas = [(*robot.to_parent(0.0, side * BASELINE), ANTENNA_HEIGHT) for side in (0.5, -0.5)]
    return np.array([math.dist(leg, antenna) for leg in modules.tolist() for antenna in antennas])


class ErrorTrace:
    """The error of each link over one run, drawn beforehand so that any robot meets the same."""

    _STEP = 0.02  # s

    def __init__(self, errors: UwbErrors, duration: float, rng: np.random.Generator) -> None:
        t = np.arange(0.0, duration + 1.0, self._STEP)
        shape = (len(t), 4)
        decay = math.exp(-self._STEP / errors.drift_time)
        kicks = rng.normal(0.0, errors.drift, shape)
        kicks[1:] *= math.sqrt(1 - decay**2)
        # Importing scipy.signal for this would take longer than a short run does.
        drift = list(accumulate(kicks, lambda before, kick: kick + decay * before))
        trace = rng.uniform(*errors.bias, 4) + np.array(drift)
        trace += rng.normal(0.0, errors.white, shape)
        trace += (rng.random(shape) < errors.outliers) * rng.uniform(0.3, 1.0, shape)

        shadow = np.zeros(shape)
        # A shadow that is there from the first round is a limit of UWB, and is tested apart.
        for start in rng.uniform(1.5, max(duration, 1.5), rng.poisson(errors.shadows * duration)):
            rise, length = rng.uniform(0.01, 0.3), rng.uniform(1.0, 5.0)
            level = np.clip(np.minimum(t - start, start + length - t) / rise, 0.0, 1.0)
            depths = rng.uniform(0.52, 1.55) + rng.uniform(0.0, 0.08, 4)
            shadow = np.maximum(shadow, level[:, None] * depths * rng.choice(_SHADOWED_LINKS))
        lost = rng.random(shape) < errors.dropouts + _SHADOW_DROPOUTS * (shadow > 0)
        for start in rng.uniform(0.0, duration, rng.poisson(errors.gaps * duration)):
            lost[(start <= t) & (t < start + 0.3 * 10 ** rng.random())] = True
        self.values = np.where(lost, np.nan, trace + shadow)

    def at(self, t: float | Array) -> Array:
        """Return each link's error, NaN for a lost range. Past its end, the trace repeats."""
        return self.values[np.rint(np.asarray(t) / self._STEP).astype(int) % len(self.values)]
