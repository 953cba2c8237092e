"""A planar laser scanner at shin height, which sees the room and people."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.sim import flesh, planar
from sitpaa_ros.sim.people.aids import tubes
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scanners import ScannerModel
from sitpaa_ros.sim.troubles import FrozenScan, MisplacedScanner, Trouble, acting
from sitpaa_ros.tracking.scan import Scan

_HEIGHT = 0.3  # m
_EDGE = 0.1, 2.0  # m between neighbouring beams; a farther background is too faint to mix in


class Laser:
    def __init__(
        self,
        model: ScannerModel,
        mount: Pose,
        room: Room,
        troubles: Sequence[Trouble],
        rng: np.random.Generator,
        aids: Sequence[str] = (),
    ) -> None:
        """`aids` has what each person walks with, in the order of the bodies."""
        self._model, self._mount, self._room = model, mount, room
        self._troubles, self._rng, self._aids = troubles, rng, aids
        angles = -model.view / 2 + model.increment * np.arange(model.beams)
        self._beams = np.array([np.cos(angles), np.sin(angles)])
        self._last: Array | None = None

    def scan(self, stamp: float, t: float, base: Pose, bodies: Array, girths: Array) -> Scan:
        """`t` is the story's time, and `bodies` is people x JOINTS x 3."""
        if self._last is None or not acting(self._troubles, FrozenScan, t):
            self._last = self._measured(self.true_ranges(t, base, bodies, girths, self._aids))
        model = self._model
        limits = model.range_min, model.range_max
        return Scan(stamp, -model.view / 2, model.increment, *limits, self._last.copy())

    def true_ranges(
        self, t: float, base: Pose, bodies: Array, girths: Array, aids: Sequence[str] = ()
    ) -> Array:
        pose = base.compose(self._mount)
        for error in acting(self._troubles, MisplacedScanner, t):
            pose = pose.compose(Pose(error.x, error.y, error.yaw))
        legs = flesh.sections(bodies, girths, _HEIGHT)
        circles = np.concatenate([self._room.circles, legs, tubes(bodies, aids)])
        return planar.cast(*pose, self._beams, self._room.segments, circles)

    def _measured(self, ranges: Array) -> Array:
        model, rng = self._model, self._rng
        ranges = np.minimum(ranges, 2 * model.range_max)  # finite, for the differences
        steps = ranges[1:] - ranges[:-1]
        sizes = np.abs(steps)
        edges = np.flatnonzero((sizes > _EDGE[0]) & (sizes < _EDGE[1]))
        # An edge has two beams beside it, and either may be the mixed one.
        chance, share = rng.random((2, len(edges)))
        mixed = chance < 2 * model.mixed
        edges, share = edges[mixed], share[mixed]
        ranges[edges + (share > 0.5)] = ranges[edges] + share * steps[edges]
        ranges += model.noise * rng.standard_normal(model.beams)
        too_near, too_far = ranges < model.blind_zone, ranges > model.range_max
        ranges[rng.random(model.beams) < model.lost] = model.no_reading
        ranges[too_near], ranges[too_far] = model.too_near, model.too_far
        return ranges
