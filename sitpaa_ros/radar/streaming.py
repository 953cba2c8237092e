"""The default method: a recurrent network that takes one step for each sighting."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.radar.falls import FallDetector
from sitpaa_ros.radar.features import SpotFeatures
from sitpaa_ros.radar.judge import Model, Verdict
from sitpaa_ros.radar.spot import Scene, Spot
from sitpaa_ros.radar.track import LOW

STATE_SIZE = 64
_FALLING = 0.5  # the network's probability at which a fall is suspected
_TRACK_DROP = 0.2  # the loss of height that stands in for it without points
_SUSPICION_TIME = 0.5  # s for which a suspicion outlasts its cause


class StreamingJudge:
    """The network rests while a person is unseen: any change of posture would make points."""

    def __init__(self, network: Model) -> None:
        self._network = network
        self._state = np.zeros((1, 1, STATE_SIZE), np.float32)
        self._features = SpotFeatures()
        self._falls = FallDetector()
        self._chances: list[float] = []
        self._tallest = 0.0
        self._suspected = -math.inf

    def step(self, scene: Scene, spot: Spot) -> Verdict:
        falling = False
        if len(spot.points):
            row = self._features.step(scene, spot)
            chances, self._state = self._network(row[None, None], self._state)
            *self._chances, _, chance_of_falling = chances[0, 0].tolist()
            falling = chance_of_falling > _FALLING
        lying = self._chances[2] if self._chances and spot.ellipsoid else None
        fell = self._falls.step(scene.t, spot, lying)
        if spot.ellipsoid is None:
            self._tallest = max(self._tallest, spot.z)
            self._chances = _chances_from_height(spot, self._tallest)
            falling = self._falls.drop() > _TRACK_DROP
        if falling:
            self._suspected = scene.t
        suspected = self._falls.is_down or scene.t - self._suspected < _SUSPICION_TIME
        return Verdict(
            self._chances,
            "" if self._chances else "the firmware's track alone does not show it",
            suspected,
            self._falls.height_before if fell else None,
        )


def _chances_from_height(spot: Spot, tallest: float) -> list[float]:
    """Without points there is no shape, so these are rough: a bent back reads as sitting."""
    walking = math.hypot(spot.vx, spot.vy) > 0.5
    if spot.z < LOW:
        return [0.0, 0.0, 0.7] if spot.z < 0.4 and not walking else []
    if walking or (spot.z > 0.86 * tallest and spot.z > 1.0):
        return [0.8, 0.2, 0.0]
    return [0.2, 0.6, 0.0] if 0.6 * tallest < spot.z < 0.84 * tallest else []
