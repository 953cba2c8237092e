"""Does the robot move as its odometry says? The scene and the ranges are the witnesses."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array, Pose, wrap
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import Fault
from sitpaa_ros.tracking.view import View, span

_SCAN_WINDOW, _RANGE_WINDOW = 0.7, 2.5  # s over which motion is compared
_SAMPLES, _FEWEST_SAMPLES = 120, 30  # returns of a scan
_ON_BOARD, _NEARBY = 0.5, 0.7  # m round the scanner and the wearer, where returns are not the room
_DRIVEN, _TURNED = 0.12, 0.25  # m and rad in a window, from which motion shows in a scan
_STAMP_ERROR = 0.2  # s: a slow scanner's sweep
# Shares of the returns: noise changes a few, people and doors some, and only motion most.
_FEW, _SOME, _MOST = 0.1, 0.25, 0.55
_LONGEST_CONTRADICTION = 1.2  # s
_WRONG_YAWS = -0.6, 0.6  # rad; a larger error shows without a rival
_IN_A_ROW = 3  # scans
_FAR = 0.9  # m in a window; whoever keeps up with that must be seen to stride
_STEADY = 0.2  # m within which a range to someone who stands keeps for a few seconds
_TRADED = 0.12  # m; a turn of 25 degrees


class SceneCheck:
    """Compares each scan with an earlier one, as if the robot had moved, and as if it had not."""

    def __init__(self) -> None:
        self._views: deque[tuple[View, float]] = deque()  # each with the turn rate up to it
        self._verdicts: deque[Fault | None] = deque(maxlen=_IN_A_ROW)
        self.confirms = False  # the scene has moved as the odometry says
        self.has_proved = False  # a straight drive has shown that the mount is right
        self._contradicted = 0.0  # s of straight driving that spoke against it
        self.background: View | None = None  # an earlier view, if the room still agrees with it

    @property
    def doubts_the_mount(self) -> bool:
        """A scan that has never agreed with the odometry, and keeps not to, is itself at fault."""
        return self._contradicted > _LONGEST_CONTRADICTION and not self.has_proved

    def judge(self, view: View, points: Array, wearer: Point) -> Fault | None:
        views = self._views
        before = views[-1][0] if views else view
        step, turn = _motion(before, view)
        views.append((view, turn / max(view.t - before.t, 0.02)))
        while len(views) > 1 and view.t - views[1][0].t >= _SCAN_WINDOW:
            views.popleft()
        earlier = views[0][0]
        driven, turned = _motion(earlier, view)
        # Odometry errs by up to a tenth, and in a turn a scan is smeared and its stamp is off.
        slack = 0.1 * driven, 0.1 * turned + _STAMP_ERROR * max(rate for _, rate in views)
        as_told, as_if_still, count = _disagreements(view, points, earlier, *slack, wearer)

        drives, agrees = driven > _DRIVEN or turned > _TURNED, as_told < _SOME * count
        straight = driven > _DRIVEN and turned < _TURNED
        self.confirms = drives and as_if_still > as_told + _FEW * _SAMPLES
        self.background = earlier if agrees or as_told < _FEW * _SAMPLES else None
        verdict = None
        if count >= _FEWEST_SAMPLES and view.t - earlier.t < 2 * _SCAN_WINDOW:
            unmoved = as_if_still < _FEW * count and as_told > as_if_still + 2 * _FEW * count
            if drives and step + turn > 0 and unmoved:
                verdict = Fault.STUCK
            elif as_told > _MOST * count:
                verdict = Fault.HANDLED
            if straight and not (unmoved or self.has_proved):
                rival = min(
                    _disagreements(view, points, _askew(earlier, view, yaw), *slack, wearer)[0]
                    for yaw in _WRONG_YAWS
                )
                self.has_proved = agrees and as_told + _FEW * count < rival
                contradicts = not agrees or rival + _FEW * count < as_told
                self._contradicted += (view.t - before.t) * contradicts
        self._verdicts.append(verdict)
        return verdict if self._verdicts.count(verdict) == _IN_A_ROW else None


def _askew(earlier: View, view: View, yaw: float) -> View:
    """Return the earlier view from where it would be, were the scanner turned by `yaw`."""
    x, y = Pose(view.x, view.y, yaw).to_parent(earlier.x - view.x, earlier.y - view.y)
    return earlier._replace(x=x, y=y)


def _motion(before: View, after: View) -> tuple[float, float]:
    turn = abs(wrap(after.first_angle - before.first_angle))
    return math.hypot(after.x - before.x, after.y - before.y), turn


@compiled
def _disagreements(
    view: View, points: Array, earlier: View, metres: float, angle: float, wearer: Point
) -> tuple[int, int, int]:
    """Count the returns that contradict the earlier scan in each case, and all that can.

    The odometry may be wrong by `metres` and `angle`.
    """
    as_told = as_if_still = count = 0
    for beam in range(0, len(points), max(len(points) // _SAMPLES, 1)):
        (x, y), reading = points[beam], view.readings[beam]
        # Some scanners give a few beams more or less in each turn.
        same_beam = earlier.readings[beam * len(earlier.readings) // len(points)]
        if not (_ON_BOARD < reading < math.inf and same_beam < math.inf):
            continue
        distance, least, greatest = span(earlier, x, y, reading * (0.01 + angle))
        if least < math.inf and not math.hypot(x - wearer[0], y - wearer[1]) < _NEARBY:
            slack = 0.05 + 0.01 * reading + metres
            count += 1
            as_told += not least - slack < distance < greatest + slack
            as_if_still += abs(reading - same_beam) > slack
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
        return Fault.HANDLED if traded > _TRADED else None
