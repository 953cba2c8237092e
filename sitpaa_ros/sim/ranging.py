"""The four ranges of a robot in a room: geometry, the modules' own errors, and troubles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sitpaa_ros.body import KNEES
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim import troubles as kinds
from sitpaa_ros.sim.obstruction import Obstruction
from sitpaa_ros.sim.troubles import DEEPEST_SHADOW, Trouble, acting
from sitpaa_ros.sim.uwb import SHADOW_DROPOUTS, ErrorTrace, UwbErrors, modules_on, random_shadows

ROUND = 0.1  # s
_FULL_SHADOW = 0.5  # m; from this depth on, a link has all of a shadow's noise and dropouts
_SHADOW_NOISE = 0.045  # m; on top of 0.021 m, it gives the 0.049 m of blocked paths indoors
_GRAVITY = 9.81  # m/s^2
_ON_THE_FLOOR = 0.02  # m


class Ranging:
    def __init__(
        self,
        errors: UwbErrors,
        obstruction: Obstruction,
        troubles: Sequence[Trouble],
        duration: float,
        rng: np.random.Generator,
    ) -> None:
        self._errors, self._obstruction, self._troubles = errors, obstruction, troubles
        self._rng = rng
        self._trace = ErrorTrace(replace(errors, shadows=0.0), duration, rng)
        shadows = [one for one in troubles if isinstance(one, kinds.Shadow)]
        shadows += random_shadows(errors.shadows, duration, rng)
        times = np.arange(0.0, duration + ROUND, ROUND)
        self._shadows = sum((one.lengthening(times) for one in shadows), np.zeros((len(times), 4)))
        self._dropped_at: dict[Trouble, Array] = {}
        self._last = np.full(4, math.nan)

    def measure(self, stamp: float, t: float, antennas: Array, bodies: Array) -> list[float]:
        """Return one round as the modules print it: to the centimetre, or NaN.

        `t` is the story's time, and the first of the `bodies` wears the modules.
        """
        if acting(self._troubles, kinds.SwappedAntennas, t):
            antennas = antennas[::-1].copy()
        modules, tilts = self._modules(t, bodies[0])
        ranges = np.sqrt(((modules[:, None] - antennas) ** 2).sum(axis=2)).ravel()
        shadow = self._shadows[min(round(t / ROUND), len(self._shadows) - 1)]
        if self._errors.obstructed:
            shadow = shadow + self._obstruction.lengthening(antennas, modules, tilts, bodies)
            severity = np.minimum(shadow / _FULL_SHADOW, 1.0)
            ranges += _SHADOW_NOISE * severity * self._rng.standard_normal(4)
            ranges[self._rng.random(4) < SHADOW_DROPOUTS * severity] = math.nan
        ranges += np.minimum(shadow, DEEPEST_SHADOW) + self._trace.at(stamp)
        return self._reported(t, ranges.round(2)).tolist()

    def _modules(self, t: float, wearer: Array) -> tuple[Array, Array]:
        """Return where the two modules are, and the sine of each one's pitch."""
        modules = modules_on(wearer)
        thighs = (modules - wearer[KNEES]).tolist()
        tilts = np.array([math.hypot(x, y) / math.hypot(x, y, z, 1e-9) for x, y, z in thighs])
        for drop in acting(self._troubles, kinds.DroppedModule, t):
            leg = int(drop.leg == "right")
            x, y, z = self._dropped_at.setdefault(drop, modules[leg].copy())
            modules[leg] = x, y, max(z - _GRAVITY / 2 * (t - drop.start) ** 2, _ON_THE_FLOOR)
            tilts[leg] = 1.0
        return modules, tilts

    def _reported(self, t: float, ranges: Array) -> Array:
        chance = self._rng.random(4)
        stale = (chance < self._errors.repeats) & ~np.isnan(ranges)
        for repeated in acting(self._troubles, kinds.RepeatedRanges, t):
            stale |= repeated.mask & (chance < repeated.share)
        for frozen in acting(self._troubles, kinds.FrozenRanges, t):
            stale |= frozen.mask
        ranges = np.where(stale & ~np.isnan(self._last), self._last, ranges)
        for gap in acting(self._troubles, kinds.RangeGap, t):
            ranges[gap.mask] = math.nan
        self._last = np.where(np.isnan(ranges), self._last, ranges)
        return ranges
