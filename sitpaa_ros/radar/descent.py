"""How much height a spot has lately lost. One frame's height jitters too much to tell."""

from __future__ import annotations

from collections import deque

_SMOOTHING = 0.28  # s
_QUICK = 1.4  # s: the median recorded fall


class Descent:
    def __init__(self) -> None:
        self._heights: deque[tuple[float, float]] = deque(maxlen=100)
        self._levels: deque[tuple[float, float]] = deque(maxlen=100)
        self.metres = 0.0  # lost within the time that a fall takes
        self.share = 0.0  # of the height before, up to this very frame

    def add(self, t: float, z: float) -> None:
        level = sum(heights := _within(self._heights, t, z, _SMOOTHING)) / len(heights)
        top = max(_within(self._levels, t, level, _QUICK))
        self.metres, self.share = top - level, 1 - z / top if top > 0 else 0.0


def _within(recent: deque[tuple[float, float]], t: float, value: float, span: float) -> list[float]:
    """Add a value, and return those of the last `span` seconds."""
    recent.append((t, value))
    while t - recent[0][0] > span:
        recent.popleft()
    return [value for _, value in recent]
