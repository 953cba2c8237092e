"""Does the robot move as its odometry says? The scene and the ranges are the witnesses."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, wrap
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import Fault
from sitpaa_ros.tracking.view import View, span

_SCAN_WINDOW, _RANGE_WINDOW = 0.7, 2.5  # s over which motion is compared
_SAMPLES, _FEWEST_SAMPLES = 120, 30  # returns of a scan
_NEARBY = 0.7  # m round the wearer, whose returns say nothing of the room
_AGREES = 0.25  # the share of returns that people and doors can change
_IN_A_ROW = 3  # scans
_FAR = 0.9  # m in a window; whoever keeps up with that must be seen to stride
_STEADY = 0.2  # m within which a range to someone who stands keeps for a few seconds


class SceneCheck:
    """Compares each scan with an earlier one, as if the robot had moved, and as if it had not."""

    def __init__(self) -> None:
        self._views: deque[View] = deque()
        self._verdicts: deque[Fault | None] = deque(maxlen=_IN_A_ROW)
        self.confirms = False  # the scene has moved as the odometry says
        self.has_proved = False  # it has done so on a straight drive, so the mount is right
        self.drives = False  # by odometry, within the window
        self.background: View | None = None  # an earlier view, if the room still agrees with it

    def judge(self, view: View, points: Array, wearer: Point) -> Fault | None:
        views = self._views
        views.append(view)
        while len(views) > 1 and view.t - views[1].t >= _SCAN_WINDOW:
            views.popleft()
        earlier = views[0]
        driven = math.hypot(view.x - earlier.x, view.y - earlier.y)
        turned = abs(wrap(view.first_angle - earlier.first_angle))
        self.drives = driven > 0.12 or turned > 0.25
        as_told, as_if_still, count = _disagreements(view, points, earlier, driven, turned, wearer)
        self.background = earlier if as_told < max(_AGREES * count, _FEWEST_SAMPLES / 3) else None
        self.confirms = self.drives and as_if_still > as_told + 0.1 * _SAMPLES
        self.has_proved |= self.confirms and turned < 0.1 and as_told < _AGREES * count
        before = views[-2] if len(views) > 1 else view
        rolls = (before.x, before.y, before.first_angle) != (view.x, view.y, view.first_angle)
        verdict = None
        if count >= _FEWEST_SAMPLES and view.t - earlier.t < 2 * _SCAN_WINDOW:
            if (
                self.drives
                and rolls
                and as_if_still < 0.1 * count
                and as_told > as_if_still + 0.2 * count
            ):
                verdict = Fault.STUCK
            elif as_told > 0.55 * count:
                verdict = Fault.HANDLED
        self._verdicts.append(verdict)
        return verdict if self._verdicts.count(verdict) == _IN_A_ROW else None


@compiled
def _disagreements(
    view: View, points: Array, earlier: View, driven: float, turned: float, wearer: Point
) -> tuple[int, int, int]:
    """Count the returns that contradict the earlier scan in each case, and all that can."""
    as_told = as_if_still = count = 0
    same_beams = len(earlier.readings) == len(points)
    for beam in range(0, len(points), max(len(points) // _SAMPLES, 1)):
        x, y = points[beam]
        if math.isnan(x) or math.hypot(x - wearer[0], y - wearer[1]) < _NEARBY or not same_beams:
            continue
        # Odometry errs by up to a tenth, and in a turn a scan is smeared and its stamp is late.
        slack = 0.05 + 0.01 * view.readings[beam] + 0.1 * driven
        distance, least, greatest = span(earlier, x, y, view.readings[beam] * (0.01 + 0.2 * turned))
        if least < math.inf and earlier.readings[beam] < math.inf:
            count += 1
            as_told += not least - slack < distance < greatest + slack
            as_if_still += abs(view.readings[beam] - earlier.readings[beam]) > slack
    return as_told, as_if_still, count


class _Round(NamedTuple):
    t: float
    metres: list[float]
    antennas: list[list[float]]


class RangeCheck:
    """Compares the ranges to someone who does not stride with what the odometry makes of them."""

    def __init__(self) -> None:
        self._rounds: deque[_Round] = deque()

    def judge(
        self, t: float, metres: list[float], antennas: Array, wearer: Point, last_step: float
    ) -> Fault | None:
        """`last_step` is the time of the last step but one, as noise can fake one alone."""
        rounds = self._rounds
        if not math.isnan(sum(metres)):
            rounds.append(_Round(t, metres, antennas[:, :2].tolist()))
        while rounds and t - rounds[0].t > _RANGE_WINDOW:
            rounds.popleft()
        if len(rounds) < 5 or last_step > rounds[0].t:
            return None
        first, last = rounds[0], rounds[-1]
        expected = [
            math.dist(now, wearer) - math.dist(then, wearer)
            for now, then in zip(last.antennas, first.antennas, strict=True)
        ]
        if max(map(abs, expected)) > _FAR:
            steady = np.ptp([one.metres for one in rounds], axis=0).max() < _STEADY
            return Fault.STUCK if steady else None
        # A shadow lengthens ranges or ceases to. Only a turn trades one antenna's for the other's.
        a, b, other_a, other_b = (
            last.metres[link] - first.metres[link] - expected[link & 1] for link in range(4)
        )
        traded = max(min(a, other_a, -b, -other_b), min(-a, -other_a, b, other_b))
        return Fault.HANDLED if traded > 0.6 * _STEADY else None
