"""A second radar in the same room vetoes ghosts, which lie elsewhere for each radar."""

from __future__ import annotations

import math

from sitpaa_ros.radar.mount import HALF_VIEW
from sitpaa_ros.radar.spot import Scene, Spot

_FRESH = 0.5  # s
_AGREEMENT = 0.8  # m
_DISPUTE_TIME = 1.0  # s for which the other radar may miss what this one sees moving
_SURE_RANGE = 1.0, 5.0  # m between which the other radar would see a moving person


class GhostVeto:
    """Only a radar that works, looks that way and has never agreed can veto a spot."""

    def __init__(self) -> None:
        self._witness: Scene | None = None
        self._disputed: dict[int, float] = {}  # s, by id; minus infinity once both have seen it
        self._t = -math.inf

    def hear(self, witness: Scene) -> None:
        """Take the other radar's latest scene, in the same fixed frame."""
        self._witness = witness

    def filtered(self, scene: Scene) -> Scene:
        interval, self._t = min(max(scene.t - self._t, 0.0), _FRESH), scene.t
        self._disputed = {spot.id: self._disputed.get(spot.id, 0.0) for spot in scene.spots}
        witness = self._witness
        if witness is None or witness.fault or abs(scene.t - witness.t) > _FRESH:
            return scene
        for spot in scene.spots:
            if any(math.dist(spot[1:3], other[1:3]) < _AGREEMENT for other in witness.spots):
                self._disputed[spot.id] = -math.inf
            elif not spot.unseen and _in_view(spot, witness):
                self._disputed[spot.id] += interval
        return scene._replace(
            spots=[spot for spot in scene.spots if self._disputed[spot.id] < _DISPUTE_TIME]
        )


def _in_view(spot: Spot, witness: Scene) -> bool:
    x, y = witness.viewpoint.to_child(spot.x, spot.y)
    near, far = _SURE_RANGE
    return near < math.hypot(x, y) < far and abs(math.atan2(y, x)) < 0.8 * HALF_VIEW
