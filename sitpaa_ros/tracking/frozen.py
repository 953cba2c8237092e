"""Sensors that repeat their last value under fresh stamps."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Pose, wrap
from sitpaa_ros.legs.ranges import Ranges

# Worn modules repeat half of their values, but hardly ever for this long.
_LONGEST_REPEAT = 0.85  # s
_LONGEST_REST = 5.0  # s for which noise could not have kept away
_FEWEST_REPEATS = 3  # one value on both sides of a gap is chance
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
        self._since, self._robot = math.inf, Pose()
        self._changes = self._repeats = 0
        self.frozen = False
        self.idle = False  # it has stood for so long that it is probably frozen too

    def see(self, t: float, value: object, robot: Pose, *, others_moved: bool = False) -> bool:
        """Tell whether it is frozen. None is a value that may well stay, such as an empty view."""
        if value is None or value != self._value:
            self._value, self._since, self._robot = value, t, robot
            self._changes, self._repeats = self._changes + 1, 0
            self.frozen = self.idle = False
            return False
        self._repeats += 1
        moved = math.dist(robot[:2], self._robot[:2]) + abs(wrap(robot.yaw - self._robot.yaw))
        lasts = t - self._since > self._longest and self._repeats >= _FEWEST_REPEATS
        self.frozen |= lasts and (others_moved or moved > _NOTICEABLE)
        self.idle = lasts and t - self._since > _LONGEST_REST and self._changes > 1
        return self.frozen


class FrozenLinks:
    def __init__(self) -> None:
        self._links = [Repeats() for _ in range(4)]
        self._partners = [math.nan] * 4  # the same leg's other range, as each link last changed
        self._last = [math.nan] * 4

    def sift(self, ranges: Ranges, robot: Pose) -> list[float]:
        """Return the ranges, with NaN for each that is frozen."""
        for link, metres in enumerate(ranges.metres):
            partner = ranges.metres[link ^ 1]
            if math.isnan(metres):
                continue
            if metres != self._last[link]:
                self._last[link], self._partners[link] = metres, partner
            moved = abs(partner - self._partners[link]) > 2 * _NOTICEABLE
            self._links[link].see(ranges.t, metres, robot, others_moved=moved)
        pairs = zip(self._links, ranges.metres, strict=True)
        return [math.nan if link.frozen else metres for link, metres in pairs]

    def culprit(self) -> str:
        """Name what is frozen; empty if nothing is."""
        links = tuple(i for i, link in enumerate(self._links) if link.frozen or link.idle)
        return _NAMES.get(links) or " and ".join(_NAMES[link,] for link in links)
