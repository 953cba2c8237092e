"""Ranges from two antennas to two legs, with the errors that DWM1001 modules were seen to make."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate, combinations

import numpy as np

from sitpaa_ros.body import JOINTS, KNEES
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.ranges import LINKS
from sitpaa_ros.sim.troubles import DEEPEST_SHADOW, RISE_TIMES, Shadow

_HIPS = [JOINTS.index("left_hip"), JOINTS.index("right_hip")]
ANTENNA_HEIGHT = 0.5  # m
BASELINE = 0.6  # m
SHADOW_DROPOUTS = 0.13  # share of ranges lost beyond the usual
LINK_SETS = [" ".join(links) for size in range(1, 5) for links in combinations(LINKS, size)]
_SHADOW_LENGTHS = 1.0, 5.0  # s at the full depth


@dataclass(frozen=True)
class UwbErrors:
    """The defaults are those of PANS in line of sight."""

    bias: tuple[float, float] = (0.02, 0.12)  # m; each link draws its own
    white: float = 0.021  # m
    drift: float = 0.03  # m
    drift_time: float = 1.6  # s
    dropouts: float = 0.02  # share of ranges
    outliers: float = 0.0  # share of ranges that are 0.3 to 1 m too long
    shadows: float = 0.0  # per second; of unseen cause, as `random_shadow` draws them
    gaps: float = 0.0  # per second; each loses every range for 0.3 to 3 s
    # These two act only in a world, which has a room and rounds; an `ErrorTrace` has neither.
    repeats: float = 0.05  # share of ranges that are the last one again
    obstructed: bool = True  # walls, bodies and a module's angle lengthen the links


ERROR_LEVELS = {
    "none": UwbErrors((0.0, 0.0), 0.0, 0.0, dropouts=0.0, repeats=0.0, obstructed=False),
    "typical": UwbErrors(),
    # Uncalibrated modules on a moving rig, at a steep angle.
    "pessimistic": UwbErrors(
        (0.28, 0.53), 0.03, 0.09, dropouts=0.039, outliers=0.005, repeats=0.18
    ),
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


def random_shadow(start: float, rng: np.random.Generator) -> Shadow:
    """Draw a shadow of any depth and rise. Half are on all links, as behind a whole body."""
    rise = float(np.exp(rng.uniform(*np.log(RISE_TIMES))))
    links = "all" if rng.random() < 0.5 else str(rng.choice(LINK_SETS))
    duration, depth = rise + rng.uniform(*_SHADOW_LENGTHS), rng.uniform(0.2, DEEPEST_SHADOW)
    return Shadow(start, duration, links, depth, rise)


def random_shadows(rate: float, duration: float, rng: np.random.Generator) -> list[Shadow]:
    """Draw the shadows of a run. They start before it too, so the first round may be in one."""
    before = RISE_TIMES[1] + _SHADOW_LENGTHS[1]
    starts = rng.uniform(-before, duration, rng.poisson(rate * (before + duration)))
    return [random_shadow(start, rng) for start in starts]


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
        for one in random_shadows(errors.shadows, duration, rng):
            shadow = np.minimum(shadow + one.lengthening(t), DEEPEST_SHADOW)
        lost = rng.random(shape) < errors.dropouts + SHADOW_DROPOUTS * (shadow > 0)
        for start in rng.uniform(0.0, duration, rng.poisson(errors.gaps * duration)):
            lost[(start <= t) & (t < start + 0.3 * 10 ** rng.random())] = True
        self.values = np.where(lost, np.nan, trace + shadow)

    def at(self, t: float | Array) -> Array:
        """Return each link's error, NaN for a lost range. Past its end, the trace repeats."""
        return self.values[np.rint(np.asarray(t) / self._STEP).astype(int) % len(self.values)]
