"""From a microphone's samples to chirps, and to the hops that posture is read from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sitpaa_ros.acoustic.bandpass import BandPass
from sitpaa_ros.acoustic.chirp import SITPAA_CHIRP, Chirp
from sitpaa_ros.acoustic.direct_path import Chirps, DirectPathTracker
from sitpaa_ros.acoustic.faults import DeviceWatch
from sitpaa_ros.acoustic.profiles import BINS, HOP
from sitpaa_ros.geometry import Array


class Hop(NamedTuple):
    """A tenth of a second of SitPAA's chirp."""

    t: float  # s, of its end
    responses: Array  # HOP x BINS; the last chirp heard stands in for one that was not
    fault: str | None


class Receiver:
    def __init__(self, rate: int, chirp: Chirp = SITPAA_CHIRP) -> None:
        self._tracker = DirectPathTracker(chirp, rate)
        self._band_pass = BandPass(chirp, rate)
        self._gives_hops = chirp == SITPAA_CHIRP
        self._pending: list[Chirps] = []
        self._last_heard = np.ones(BINS, complex)
        self.watch = DeviceWatch()

    def step(self, t: float, samples: Array) -> Iterator[Chirps | Hop]:
        """Take samples, of which the first was heard at `t`."""
        samples = np.nan_to_num(samples, posinf=0.0, neginf=0.0)
        for chirps in self._tracker.step(t, self._band_pass(samples)):
            yield chirps
            if self._gives_hops:
                self._pending.append(chirps)
                # The tracker's batches never straddle a realignment, which ends each hop.
                if sum(len(batch.t) for batch in self._pending) == HOP:
                    yield self._hop()

    def hops(self, t: float, samples: Array) -> list[Hop]:
        """As `step`, for those who need no ranges."""
        return [heard for heard in self.step(t, samples) if isinstance(heard, Hop)]

    def _hop(self) -> Hop:
        chirps = Chirps(*map(np.concatenate, zip(*self._pending, strict=True)))
        self._pending = []
        self.watch.step(chirps)
        latest_heard = np.maximum.accumulate(chirps.heard * np.arange(1, HOP + 1))
        rows = np.vstack([self._last_heard, chirps.responses])[latest_heard]
        self._last_heard = rows[-1]
        return Hop(float(chirps.t[-1]), rows, self.watch.fault)
