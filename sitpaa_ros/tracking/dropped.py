"""A leg module that has fallen off: one stays put while the other goes farther than legs can."""

from __future__ import annotations

import math

from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.legs.ranges import Ranges

_TOGETHER, _APART = 0.5, 0.8  # m between the two legs' distances; a long step gives 0.6
# Until the difference is beyond any shadow, only its duration tells it from one.
_BEYOND_A_SHADOW, _SURE_TIME = 2.0, 0.4  # m, s
_LONGEST_SHADOW = 8.0  # s
_STAYS = 0.5  # m


class DropWatch:
    def __init__(self) -> None:
        self.culprit = ""
        self._t, self._certainty = -math.inf, 0.0
        self._robot, self._advance = Pose(), 0.0  # m that it has driven towards the wearer
        self._parted = 0.0, 0.0  # each leg's distance plus the advance, when last together

    def see(self, ranges: Ranges, robot: Pose, wearer: Point, *, witnessed: bool) -> None:
        """If a second sensor has `witnessed` the wearer, the far leg is only shadowed."""
        t, (left, right) = ranges.t, ranges.leg_distances()
        self._advance += math.dist(self._robot[:2], wearer) - math.dist(robot[:2], wearer)
        self._robot, apart = robot, abs(left - right)
        legs = left + self._advance, right + self._advance
        if apart < _TOGETHER:
            self._parted = legs
        moved = [abs(now - then) for now, then in zip(legs, self._parted, strict=True)]
        dt, self._t = min(t - self._t, _SURE_TIME / 2), t
        if math.isnan(apart) and not self.culprit:
            return
        if apart > _BEYOND_A_SHADOW:
            self._certainty += dt / _SURE_TIME
        elif apart > _APART and min(moved) < _STAYS and not witnessed:
            self._certainty += dt / _LONGEST_SHADOW
        else:  # also once the module has been switched off
            self._certainty -= dt / _SURE_TIME if apart < _TOGETHER else dt / _LONGEST_SHADOW
        self._certainty = min(max(self._certainty, 0.0), 1.0)
        if self._certainty == 1 and not self.culprit:
            self.culprit = f"the {('left', 'right')[moved[1] < moved[0]]} leg's module"
        elif self._certainty == 0:
            self.culprit = ""
