"""What the radar or the acoustic chain says of one person."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sitpaa_ros.legs.person import NOWHERE, Point
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.spot import BLIND, FROZEN

if TYPE_CHECKING:
    from sitpaa_ros.radar.monitor import Person as RadarPerson

FADED = 0.3  # s unseen, after which a spot is only remembered


class Sighting(NamedTuple):
    id: int = -1
    position: Point = NOWHERE  # in the odometry frame
    posture: int = Posture.UNKNOWN
    confidence: float = 0.0
    fall_suspected: bool = False
    fall: bool = False
    unseen: float = 0.0  # s since the radar last saw this person
    seated_posture: str = ""
    action: str = ""
    height: float = math.nan  # m: of the spot, above the floor

    @classmethod
    def of(cls, seen: RadarPerson) -> Sighting:
        verdict = seen.posture, seen.confidence, seen.fall_suspected, seen.fall
        return cls(seen.id, (seen.x, seen.y), *verdict, seen.unseen, height=seen.z)


class RadarReport(NamedTuple):
    """Everyone in one radar frame."""

    t: float
    spots: Sequence[Sighting]
    frame: str = "odom"
    fault: str = ""  # what `Scene.fault` said

    @property
    def blind(self) -> bool:
        """A blind radar still runs, but does not know who is there."""
        return self.fault in BLIND

    @property
    def frozen(self) -> bool:
        return self.fault == FROZEN
