"""Spots -> each person's posture, and falls that last until the person is seen to get up."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.falls import OFF_THE_FLOOR, Recovery
from sitpaa_ros.radar.judge import POSTURES, Judge, Verdict
from sitpaa_ros.radar.spot import RESTART_GAP, Scene, Spot, steadied
from sitpaa_ros.radar.track import BODY_LENGTH, NO_SPOT_POINTS

_MOST_FADED = 16


class Person(NamedTuple):
    """In the fixed frame, with z from the floor."""

    id: int
    x: float
    y: float
    z: float
    posture: Posture
    confidence: float
    fall_suspected: bool  # a fall may be under way, or is confirmed: stop
    fall: bool
    unseen: float  # s since the radar last saw this person
    reason: str  # why the posture is unknown


@dataclass
class _Watch:
    judge: Judge
    spot: Spot
    seen: float
    recovery: Recovery | None = None  # from a fall until the person is up


class PostureMonitor:
    def __init__(self, new_judge: Callable[[], Judge], least_confidence: float) -> None:
        self._new_judge = new_judge
        self._least_confidence = least_confidence
        self._watches: dict[int, _Watch] = {}
        self._faded: list[_Watch] = []  # fallen people whose spots have ended
        self._t = -math.inf

    def reset(self) -> None:
        self._watches, self._faded, self._t = {}, [], -math.inf

    def step(self, scene: Scene) -> list[Person]:
        scene = scene._replace(t=steadied(scene.t, self._t))
        if not 0 <= scene.t - self._t <= RESTART_GAP:
            self.reset()
        self._t = scene.t
        present = {spot.id for spot in scene.spots}
        for gone in sorted(self._watches.keys() - present):
            if (watch := self._watches.pop(gone)).recovery:
                self._faded = [*self._faded, watch][-_MOST_FADED:]
        people = [self._judge(scene, spot) for spot in scene.spots]
        for watch in self._faded:
            spot = watch.spot._replace(unseen=scene.t - watch.seen, points=NO_SPOT_POINTS)
            people.append(self._person(spot, Verdict(doubt="not seen since falling"), fall=True))
        return people

    def _judge(self, scene: Scene, spot: Spot) -> Person:
        if scene.fault:
            return self._person(spot, Verdict(doubt=scene.fault), fall=False)
        watch = self._watches.get(spot.id) or self._start_watch(scene, spot)
        watch.spot, watch.seen = spot, scene.t - spot.unseen
        verdict = watch.judge.step(scene, spot)
        if watch.recovery:
            alone = not any(_is_near(spot, other) for other in scene.spots if other is not spot)
            if watch.recovery.is_complete(scene.t, spot, alone):
                watch.recovery = None
        elif verdict.fell_from is not None:
            watch.recovery = Recovery(verdict.fell_from)
        return self._person(spot, verdict, fall=watch.recovery is not None)

    def _start_watch(self, scene: Scene, spot: Spot) -> _Watch:
        """A low spot that appears where someone fell takes over that fall."""
        watch = self._watches[spot.id] = _Watch(self._new_judge(), spot, scene.t)
        for index, faded in enumerate(self._faded):
            if faded.spot.id == spot.id or (spot.z < OFF_THE_FLOOR and _is_near(spot, faded.spot)):
                watch.recovery = self._faded.pop(index).recovery
                break
        return watch

    def _person(self, spot: Spot, verdict: Verdict, *, fall: bool) -> Person:
        posture, confidence, reason = Posture.UNKNOWN, 0.0, verdict.doubt
        if fall and spot.z < OFF_THE_FLOOR:
            confidence = max([self._least_confidence, *verdict.chances[2:]])
            posture, reason = Posture.LYING, ""
        elif verdict.chances:
            confidence = max(verdict.chances)
            if confidence >= self._least_confidence:
                posture = POSTURES[verdict.chances.index(confidence)]
            else:
                confidence, reason = 0.0, "no posture is likely enough"
        suspected = fall or verdict.fall_suspected
        place = spot.x, spot.y, spot.z
        return Person(spot.id, *place, posture, confidence, suspected, fall, spot.unseen, reason)


def _is_near(first: Spot, second: Spot) -> bool:
    return math.hypot(first.x - second.x, first.y - second.y) < BODY_LENGTH
