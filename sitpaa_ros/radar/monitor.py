"""Spots -> each person's posture, and falls that last until a recovery or an acknowledgement."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.falls import OFF_THE_FLOOR
from sitpaa_ros.radar.judge import POSTURES, Judge, Verdict
from sitpaa_ros.radar.long_lie import LongLie
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.radar.spot import RESTART_GAP, Scene, Spot, steadied
from sitpaa_ros.radar.watch import Watch

_MOST_FADED = 16
_SAME_PLACE = 0.8  # m
_SPARE_IDS = 1_000_000  # a restarted bridge gives out the ids of remembered people again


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


class PostureMonitor:
    def __init__(self, new_judge: Callable[[], Judge], settings: RadarPostureSettings) -> None:
        self._new_judge, self._settings = new_judge, settings
        self._watches: dict[int, Watch] = {}
        self._faded: list[Watch] = []  # people on the floor whose spots have ended
        self._stamp = -math.inf
        self._t = self._skipped = 0.0  # the watches' time never goes back, and leaves out gaps

    def reset(self) -> None:
        """Start afresh with the next frame, as after a gap. Those on the floor are remembered."""
        self._stamp = -math.inf

    def acknowledge(self) -> int:
        """End every alarm, and return their number. Who still lies there raises no other."""
        everyone = [*self._watches.values(), *self._faded]
        alarms = [watch for watch in everyone if watch.alarm]
        for watch in everyone:
            if watch.alarm or any(_may_be(fallen, watch.spot) for fallen in alarms):
                watch.acknowledge()
        return len(alarms)

    def step(self, scene: Scene) -> list[Person]:
        scene = self._in_own_time(scene)
        if scene.fault:
            for watch in self._watches.values():
                watch.step_blind(scene.t)
            people = [self._person(spot, Verdict(doubt=scene.fault)) for spot in scene.spots]
            unseen = [*self._watches.values(), *self._faded]
        else:
            self._end_watches(scene.spots)
            people = [self._judge(scene, spot) for spot in scene.spots]
            unseen = self._faded
        for watch in self._faded:
            watch.wait(scene.t)
        for person in [self._watched(watch) for watch in unseen if watch.alarm]:
            number = person.id
            while any(one.id == number for one in people):
                number += _SPARE_IDS
            people.append(person._replace(id=number))
        self._faded = [watch for watch in self._faded if _may_lie_there(watch, scene)]
        return people

    def _in_own_time(self, scene: Scene) -> Scene:
        stamp = steadied(scene.t, self._stamp)
        if not 0 <= stamp - self._stamp <= RESTART_GAP:
            self._skipped = stamp - (self._t + RESTART_GAP) if self._watches or self._faded else 0.0
            for watch in self._watches.values():
                watch.step_blind(stamp - self._skipped)
            self._end_watches([])
        self._stamp, self._t = stamp, stamp - self._skipped
        return scene._replace(t=self._t)

    def _end_watches(self, spots: list[Spot]) -> None:
        present = {spot.id: spot for spot in spots}
        for number, watch in list(self._watches.items()):
            # Nobody leaps from the floor: that id has been given to someone else.
            if number not in present or (watch.has_fallen and not watch.is_near(present[number])):
                del self._watches[number]
                self._faded += [watch] * watch.outlasts_its_spot()
        if len(self._faded) > _MOST_FADED:
            self._faded = sorted(self._faded, key=lambda watch: watch.alarm)[-_MOST_FADED:]

    def _judge(self, scene: Scene, spot: Spot) -> Person:
        watch = self._watches.get(spot.id) or self._start_watch(scene, spot)
        others = (other for other in self._watches.values() if other is not watch)
        watch.step(scene, spot, helping=any(other.is_helped_by(spot) for other in others))
        return self._watched(watch)

    def _start_watch(self, scene: Scene, spot: Spot) -> Watch:
        lie = LongLie(self._settings.long_lie_time, self._settings.rest_zones)
        watch = self._watches[spot.id] = Watch(self._new_judge(), lie, scene, spot)
        if earlier := [faded for faded in self._faded if _may_be(faded, spot)]:
            watch.take_over(gravest := max(earlier, key=lambda faded: faded.alarm))
            self._faded.remove(gravest)
        return watch

    def _watched(self, watch: Watch) -> Person:
        person = self._person(watch.spot, watch.verdict)
        if not watch.has_fallen:
            return person
        if person.z < OFF_THE_FLOOR:
            confidence = max(self._settings.posture_confidence, watch.verdict.lying)
            person = person._replace(posture=Posture.LYING, confidence=confidence, reason="")
        return person._replace(fall_suspected=watch.alarm, fall=watch.alarm)

    def _person(self, spot: Spot, verdict: Verdict) -> Person:
        posture, confidence, reason = Posture.UNKNOWN, 0.0, verdict.doubt
        if verdict.chances:
            confidence = max(verdict.chances)
            if confidence >= self._settings.posture_confidence:
                posture = POSTURES[verdict.chances.index(confidence)]
            else:
                confidence, reason = 0.0, "no posture is likely enough"
        place, suspected = (spot.x, spot.y, spot.z), verdict.fall_suspected
        return Person(spot.id, *place, posture, confidence, suspected, False, spot.unseen, reason)


def _may_be(watch: Watch, spot: Spot) -> bool:
    """A low spot where someone was on the floor is that person."""
    return spot.z < OFF_THE_FLOOR and watch.is_near(spot)


def _may_lie_there(faded: Watch, scene: Scene) -> bool:
    """Short of an alarm, someone upright in that very place has got up, or has found them."""
    upright = (spot for spot in scene.spots if spot.z > OFF_THE_FLOOR and not spot.unseen)
    is_up = not faded.has_fallen and any(faded.is_near(spot, _SAME_PLACE) for spot in upright)
    return faded.outlasts_its_spot() and not is_up
