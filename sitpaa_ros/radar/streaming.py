"""The default method: a recurrent network that takes one step for each sighting."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.radar.falls import SEATED, FallDetector
from sitpaa_ros.radar.features import SpotFeatures, has_news
from sitpaa_ros.radar.judge import Model, Verdict
from sitpaa_ros.radar.points import LOW
from sitpaa_ros.radar.spot import Scene, Spot

STATE_SIZE = 64
_BETWEEN = 0.98  # the probability at which a person is taken to be in none of the postures
_VANISHED = 0.4  # s unseen
_BOB, _SURE_DROP = 0.1, 0.3  # the losses of height between which the network comes to be believed
_FLICKER = 0.08  # s; a chance of falling that lasts less is noise
_TRACK_DROP = 0.2  # the loss of height at which a fall is suspected without points
_SUSPICION_TIME = 0.5  # s for which a suspicion outlasts its cause
_SEAT_MEMORY, _FIDGET = 2.0, 1.0  # s


class StreamingJudge:
    def __init__(self, network: Model, suspicion: float) -> None:
        """`suspicion` is the probability of falling at which a fall is suspected."""
        self._network, self._suspicion = network, suspicion
        self._state = np.zeros((1, 1, STATE_SIZE), np.float32)
        self._features = SpotFeatures()
        self._falls = FallDetector()
        self._chances: list[float] = []
        self._tallest = 0.0
        self._suspected = -math.inf
        self._last_thought = -math.inf, 0.0
        self._t, self._seated, self._sure_at = -math.inf, 0.0, -math.inf

    def step(self, scene: Scene, spot: Spot) -> Verdict:
        # Points can end before a fall does, and leave the spot in the air above a lying person.
        vanished = spot.unseen > _VANISHED and bool(self._chances) and self._chances[2] > 0.8
        fell = self._falls.step(scene, spot, vanished=vanished)
        if spot.ellipsoid is None:
            self._tallest = max(self._tallest, spot.z)
            self._chances = _chances_from_height(spot, self._tallest)
            falling = self._falls.drop() > _TRACK_DROP
            doubt = "the firmware's track alone does not show it"
        else:
            falling = has_news(spot) and self._weigh(scene, spot) > self._suspicion
            doubt = "in between postures"
        if falling:
            self._suspected = scene.t
        # When only the legs show, the spot drops too, but the network knows them for a walker's.
        upright = bool(self._chances) and self._chances[0] > 0.5
        suspected = (
            self._falls.is_down and not upright
        ) or scene.t - self._suspected < _SUSPICION_TIME
        # The network alone will not do: on real clouds it takes some who fell for standing.
        only_stopped = fell and upright and self._falls.has_only_faded
        # At the height of a seat, though, nothing else tells sitting from lying on a mattress.
        lying = not self._chances or self._chances[2] > 0.5 or spot.ellipsoid is None
        only_sat = self._falls.level > SEATED and not lying
        has_fallen = self._lasts(scene.t, fell and not (only_stopped or only_sat))
        fell_from = self._falls.height_before if has_fallen else None
        return Verdict(self._chances, "" if self._chances else doubt, suspected, fell_from)

    def forget_fall(self) -> None:
        self._falls.forget()

    def _lasts(self, t: float, seems_fallen: bool) -> bool:
        """When someone who sits moves their legs, the spot sinks to them for a second."""
        sits = bool(self._chances) and self._chances[1] > 0.5
        self._seated += (sits - self._seated) * min((t - self._t) / _SEAT_MEMORY, 1.0)
        self._t = t
        if not seems_fallen:
            self._sure_at = t + _FIDGET * (self._seated > 0.5)
        return seems_fallen and t >= self._sure_at

    def _weigh(self, scene: Scene, spot: Spot) -> float:
        """A first step or a nod can look like the start of a fall, but loses little height."""
        (then, before), chance = self._last_thought, self._think(scene, spot)
        self._last_thought = scene.t, chance
        steady = min(chance, before) if scene.t - then < _FLICKER else chance
        return steady * min((self._falls.descent.share - _BOB) / (_SURE_DROP - _BOB), 1.0)

    def _think(self, scene: Scene, spot: Spot) -> float:
        """Update the postures' chances, and return the chance that a fall is under way."""
        row = self._features.step(scene, spot)
        answers, self._state = self._network(row[None, None], self._state)
        *postures, between, falling = answers[0, 0].tolist()
        total = sum(postures)
        self._chances = [chance / total for chance in postures] if between < _BETWEEN else []
        return float(falling)


def _chances_from_height(spot: Spot, tallest: float) -> list[float]:
    """Without points there is no shape, so these are rough: a bent back reads as sitting."""
    walking = math.hypot(spot.vx, spot.vy) > 0.5
    if spot.z < LOW:
        return [0.0, 0.0, 0.7] if spot.z < 0.4 and not walking else []
    if walking or (spot.z > 0.86 * tallest and spot.z > 1.0):
        return [0.8, 0.2, 0.0]
    return [0.2, 0.6, 0.0] if 0.6 * tallest < spot.z < 0.84 * tallest else []
