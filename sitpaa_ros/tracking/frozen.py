"""Sensors that repeat their last value under fresh stamps."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Pose, wrap
from sitpaa_ros.legs.ranges import Ranges

# Worn modules repeat half of their values, but hardly ever for this long.
_LONGEST_REPEAT = 0.85  # s
_LONGEST_REST = 5.0  # s for which noise could not have kept away
_FEWEST_REPEATS = 3  # one value on both sides of a gap is chance
_SWITCHED_OFF = 2.0  # s without a range
_NOTICEABLE = 0.12  # m, or rad
_NAMES = {
    (0, 1, 2, 3): "modules a and b",
    (0, 2): "module a",
    (1, 3): "module b",
    (0, 1): "the left leg's module",
    (2, 3): "the right leg's module",
    (0,): "the link from module a to the left leg",
    (1,): "the link from module b to the left leg",
    (2,): "the link from module a to the right leg",
    (3,): "the link from module b to the right leg",
}


class Repeats:
    """Watches one value, which the robot's own motion must change."""

    def __init__(self, longest: float = _LONGEST_REPEAT) -> None:
        self._longest = longest
        self._value: object = None
        self._since, self._robot, self._repeats = math.inf, Pose(), 0
        self.duration = 0.0  # s for which it has been repeated
        self.frozen = False

    def see(self, t: float, value: object, robot: Pose, *, others_moved: bool = False) -> bool:
        """Tell whether it is frozen. None is a value that may well stay, such as an empty view."""
        if value is None or value != self._value:
            self._value, self._since, self._robot = value, t, robot
            self._repeats, self.duration, self.frozen = 0, 0.0, False
            return False
        self._repeats += 1
        self.duration = t - self._since if self._repeats >= _FEWEST_REPEATS else 0.0
        moved = math.dist(robot[:2], self._robot[:2]) + abs(wrap(robot.yaw - self._robot.yaw))
        self.frozen |= self.duration > self._longest and (others_moved or moved > _NOTICEABLE)
        return self.frozen


class _Link:
    def __init__(self) -> None:
        self.repeats = Repeats()
        self._heard = -math.inf
        self._last = self._partner = math.nan  # its range, and its leg's other as that came
        self._change = 0.0
        self._zigzag = 0  # changes in a row that each undid the one before
        self._is_noisy = False

    @property
    def is_suspect(self) -> bool:
        """Exact ranges, as from a simulator, may well stay the same while everything stands."""
        return self.repeats.frozen or (self._is_noisy and self.repeats.duration > _LONGEST_REST)

    def see(self, t: float, metres: float, partner: float, robot: Pose) -> None:
        if math.isnan(metres):
            if t - self._heard > _SWITCHED_OFF:
                self.repeats = Repeats()
            return
        change, self._heard = metres - self._last, t
        self._zigzag = self._zigzag + 1 if change * self._change < 0 else 0
        self._change, self._is_noisy = change, self._is_noisy or self._zigzag > 2
        if change:
            self._last, self._partner = metres, partner
        moved = abs(partner - self._partner) > 2 * _NOTICEABLE
        self.repeats.see(t, metres, robot, others_moved=moved)


class FrozenLinks:
    def __init__(self) -> None:
        self._links = [_Link() for _ in range(4)]

    def sift(self, ranges: Ranges, robot: Pose) -> list[float]:
        """Return the ranges, with NaN for each that is frozen."""
        for number, link in enumerate(self._links):
            link.see(ranges.t, ranges.metres[number], ranges.metres[number ^ 1], robot)
        pairs = zip(self._links, ranges.metres, strict=True)
        return [math.nan if link.repeats.frozen else metres for link, metres in pairs]

    def culprit(self) -> str:
        """Name what is frozen; empty if nothing is."""
        links = tuple(number for number, link in enumerate(self._links) if link.is_suspect)
        return _NAMES.get(links) or " and ".join(_NAMES[link,] for link in links)
