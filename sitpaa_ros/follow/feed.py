"""One input of the follower, and whether it can still be trusted."""

from __future__ import annotations

import math

from sitpaa_ros.follow.reasons import Reason

_CLOCK_TOLERANCE = 0.1  # s by which another computer's clock may be ahead
_CLOCK_OFFSET = 3.0  # s; a sample that is this late on arrival has another clock's stamp


class Feed:
    """Age counts from the measurement, so a relay that repeats a sample cannot refresh it."""

    def __init__(self, never: Reason, stale: Reason) -> None:
        self._never, self._stale = never, stale
        self.t = -math.inf  # of the newest sample; zero is a valid simulated time
        self.clocks_differ = False

    def compare_clocks(self, now: float, t: float) -> None:
        self.clocks_differ = not now - _CLOCK_OFFSET <= t <= now + _CLOCK_TOLERANCE

    def accept(self, now: float, t: float) -> bool:
        """Tell whether a sample stamped `t` is new, and not from the future."""
        self.compare_clocks(now, t)
        if self.clocks_differ or t <= self.t:
            return False
        self.t = t
        return True

    def fault(self, now: float, timeout: float) -> Reason | None:
        if now - self.t <= timeout + 1e-6:
            return None
        if self.clocks_differ:
            return Reason.CLOCK_MISMATCH
        return self._never if self.t == -math.inf else self._stale
