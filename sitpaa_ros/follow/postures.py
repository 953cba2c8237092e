"""What the radar and the acoustic chain add to UWB: they only ever restrict.

A restriction changes when its sensor reports, and at no other time, so silence lifts none.
"""

from __future__ import annotations

import math

from sitpaa_ros.follow.alarm import is_suspect
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.legs.person import Point
from sitpaa_ros.posture import Posture
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.sighting import FADED, RadarReport, Sighting

FRESH = {"radar": 0.5, "acoustic": 2.0}  # s for which a report describes the present
_HEADLESS = 0.9  # m; nearer than this, the head of someone who stands is above the radar's view
_LEFT_THE_SEAT = 0.8  # m
_SAME_PERSON = 0.7  # m between a spot on the trunk and a track of the legs


def is_down(spot: Sighting) -> bool:
    return spot.fall or spot.posture == Posture.LYING


class Postures:
    def __init__(self) -> None:
        self.others: list[Sighting] = []  # whom the radar last saw, beside the wearer
        self.fall_suspected = False
        self._seats: dict[str, tuple[Reason, Point]] = {}  # by the sensor that saw them down
        self._reports: dict[str, tuple[float, Sighting]] = {}

    def add_radar(self, report: RadarReport, people: People, robot: Point) -> None:
        self.fall_suspected = is_suspect(report, people, already=self.fall_suspected)
        known, place = {spot.id: spot for spot in self.others}, people.wearer.position
        placed = (
            one if math.isfinite(sum(one.position)) else known.get(one.id) for one in report.spots
        )
        spots = [spot for spot in placed if spot]
        near = [spot for spot in spots if math.dist(spot.position, place) < _SAME_PERSON]
        own = min(
            near,
            key=lambda spot: math.dist(spot.position, place) + min(spot.unseen, 1),
            default=None,
        )
        self.others = [
            spot for spot in spots if is_down(spot) or (spot is not own and _remains(spot, people))
        ]
        if own and own.posture == Posture.SITTING and math.dist(place, robot) < _HEADLESS:
            own = own._replace(posture=Posture.UNKNOWN)
        self.add("radar", report.t, own or Sighting(), place)

    def add(self, source: str, t: float, sighting: Sighting, person: Point) -> None:
        """Take what one sensor says of the wearer, who by UWB is at `person`."""
        outdated = source in self._reports and t < self._reports[source][0]
        if outdated and sighting.posture in (Posture.STANDING, Posture.UNKNOWN):
            return
        self._reports[source] = t, sighting
        if sighting.posture == Posture.STANDING:
            self._seats.pop(source, None)
        elif sighting.posture != Posture.UNKNOWN:  # a number that we do not know restricts too
            lying = sighting.posture == Posture.LYING
            self._seats[source] = Reason.PERSON_LYING if lying else Reason.PERSON_SITTING, person
        elif source in self._seats:
            reason, seat = self._seats[source]
            seen_up = self.fused(t).posture == Posture.STANDING
            if seen_up or math.dist(seat, person) > _LEFT_THE_SEAT:
                del self._seats[source]
            elif not math.isfinite(sum(seat)):
                self._seats[source] = reason, person

    def lost_sensors(self, now: float) -> list[str]:
        return [source for source in self._reports if self.fresh(source, now) is None]

    def drop_silent_sensors(self, now: float) -> None:
        """Forget the restrictions of each sensor that no longer reports."""
        for source in self.lost_sensors(now):
            self._seats.pop(source, None)
            del self._reports[source]
        if self.fresh("radar", now) is None:
            self.others, self.fall_suspected = [], False

    def restriction(self) -> Reason | None:
        return next((reason for reason, _ in self._seats.values()), None)

    def fresh(self, source: str, now: float) -> Sighting | None:
        t, sighting = self._reports.get(source, (-math.inf, None))
        return sighting if now - t <= FRESH[source] else None

    def fused(self, now: float) -> Sighting:
        """The most restrictive fresh posture, with what only sound can tell of a seated person."""
        radar, sound = (self.fresh(source, now) or Sighting() for source in FRESH)
        lowest = max(radar, sound, key=lambda sighting: sighting.posture)
        fused = radar._replace(posture=lowest.posture, confidence=lowest.confidence)
        if fused.posture != Posture.SITTING:
            return fused
        return fused._replace(seated_posture=sound.seated_posture, action=sound.action)


def _remains(spot: Sighting, people: People) -> bool:
    """Who has faded from the radar is still there, unless the tracker knows that they are not."""
    if spot.unseen < FADED or people.bystanders is None:
        return True
    return any(math.dist(spot.position, one.position) < _SAME_PERSON for one in people.bystanders)
