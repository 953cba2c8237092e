"""Cross-checks of the sensors against each other, and the one finding that comes of them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.tracking.dropped import DropWatch
from sitpaa_ros.tracking.frozen import FrozenLinks, Repeats
from sitpaa_ros.tracking.people import Bystander, Fault, Finding
from sitpaa_ros.tracking.ranging import forward
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport
from sitpaa_ros.tracking.slip import RangeCheck, SceneCheck
from sitpaa_ros.tracking.view import View
from sitpaa_ros.tracking.wearer import Wearer

_LONGEST_REPEAT = 0.45  # s, of a scan or of the radar's spots
_AFTERMATH = 1.0  # s for which a finding outlasts its evidence
_SWAPPED_TIME = 1.5  # s for which swapped antennas must be likelier than not
_DOUBLE_TIME = 2.0  # s for which a scan shows a walker at the wearer's range, but elsewhere
_SAME_RANGE = 0.4  # m


class Checks:
    def __init__(self, *, moves: bool) -> None:
        """Unless the base `moves`, there is no odometry to check."""
        self.links, self.scene = FrozenLinks(), SceneCheck()
        self._moves, self._ranges, self._drop = moves, RangeCheck(), DropWatch()
        self._scan, self._radar = Repeats(_LONGEST_REPEAT), Repeats(_LONGEST_REPEAT)
        self._until = dict.fromkeys(Fault, -math.inf)
        self._swapped_since, self._suspect = math.inf, Fault.ANTENNAS_SWAPPED
        self._mirrored: Fault | None = None
        self._t, self._doubled = math.inf, 0.0

    def scan_is_frozen(self, scan: Scan, readings: Array, robot: Pose) -> bool:
        content = readings.tobytes() if np.isfinite(readings).any() else None
        return self._note(scan.t, Fault.FROZEN_SCAN, self._scan.see(scan.t, content, robot))

    def radar_is_frozen(self, report: RadarReport, robot: Pose) -> bool:
        content = [(spot.position, spot.unseen) for spot in report.spots if spot.id >= 0] or None
        frozen = self._radar.see(report.t, content, robot) or report.frozen
        return self._note(report.t, Fault.FROZEN_RADAR, frozen)

    def see_scene(self, view: View, points: Array, wearer: Point) -> None:
        if (fault := self.scene.judge(view, points, wearer)) and self._moves:
            self._note(view.t, fault, True)
        self._note(view.t, Fault.SCAN_MISMATCH, self.scene.doubts_the_mount)

    def see_ranges(
        self, ranges: Ranges, metres: list[float], robot: Pose, antennas: Array, wearer: Wearer
    ) -> None:
        t, place, seen, swapped = ranges.t, wearer.place, wearer.is_seen, wearer.doubts.swapped
        self._drop.see(ranges, robot, place, witnessed=seen)
        fault = self._ranges.judge(t, metres, antennas, place, wearer.best["steps"][1])
        at_rest = self.scene.background is not None
        if fault and self._moves:  # a scan knows better
            self._note(
                t, fault, not (self.scene.confirms if fault is Fault.STUCK else seen or at_rest)
            )
        if swapped < 0.5:
            # A scanner that faces backwards shows the wearer where two mistakes at once would.
            backwards = seen and forward(antennas, *place) < 0
            self._swapped_since = t
            self._suspect = Fault.SCAN_MISMATCH if backwards else Fault.ANTENNAS_SWAPPED
        self._mirrored = self._suspect if t - self._swapped_since > _SWAPPED_TIME else None

    def see_crowd(
        self, t: float, robot: Pose, wearer: Point, others: Sequence[Bystander], *, missed: bool
    ) -> None:
        """The wearer is `missed` if the scan sees through their place."""
        dt, self._t, distance = max(t - self._t, 0.0), t, math.dist(robot[:2], wearer)
        double = missed and any(
            one.has_moved and abs(math.dist(robot[:2], one.position) - distance) < _SAME_RANGE
            for one in others
        )
        self._doubled = min(max(self._doubled + (dt if double else -dt / 2), 0.0), 2 * _DOUBLE_TIME)
        self._note(
            t, Fault.SCAN_MISMATCH, self._doubled > _DOUBLE_TIME and not self.scene.has_proved
        )

    def finding(self, t: float) -> Finding | None:
        if t < self._until[Fault.STUCK]:  # it alone disables, so nothing may hide it
            return Finding(Fault.STUCK)
        if culprit := self.links.culprit():
            return Finding(Fault.FROZEN_RANGES, culprit)
        if self._drop.culprit:
            return Finding(Fault.MODULE_DROPPED, self._drop.culprit)
        fault = self._mirrored or next((one for one, end in self._until.items() if t < end), None)
        return Finding(fault) if fault else None

    def _note(self, t: float, fault: Fault, found: bool) -> bool:
        if found:
            self._until[fault] = t + _AFTERMATH
        return found
