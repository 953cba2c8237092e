"""Which falls stop the robot: a suspected one for now, and a confirmed one until acknowledged."""

from __future__ import annotations

import math
from collections.abc import Sequence

from sitpaa_ros.legs.person import LegState
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.sighting import FADED, RadarReport, Sighting

_OWN_LEGS = 0.5  # m between a spot on the trunk and the track of the legs under it
_MISTAKABLE = 1.0  # m from a spot, within which it may be someone else's
_UPRIGHT = 0.95  # m; the legs of someone who trips seem to walk on, but their spot sinks below this
_FRESH_LEGS = 0.3  # s


def is_suspect(report: RadarReport, people: People, *, already: bool) -> bool:
    """Tell whether someone may be falling, for whom their own legs do not vouch.

    Once a suspicion has `already` stopped the robot it runs its course, or it would stop and go.
    """
    suspects = (spot for spot in report.spots if spot.fall_suspected and not spot.fall)
    return any(already or not _walks_on(spot, report, people) for spot in suspects)


def _walks_on(spot: Sighting, report: RadarReport, people: People) -> bool:
    """Only the wearer's legs can vouch: a bystander's track may rest on this very spot."""
    wearer = people.wearer
    others = [other.position for other in report.spots if other is not spot]
    others += [other.position for other in people.bystanders or ()]
    return (
        wearer.state == LegState.WALKING
        and people.on_foot
        and report.t - wearer.t + wearer.age < _FRESH_LEGS
        and spot.height > _UPRIGHT
        and spot.unseen < FADED
        and math.dist(spot.position, wearer.position) < _OWN_LEGS
        and not any(math.dist(spot.position, other) < _MISTAKABLE for other in others)
    )


class FallAlarm:
    def __init__(self) -> None:
        self.raised = False
        self._down: set[int] = set()

    def see(self, spots: Sequence[Sighting]) -> None:
        """Anyone's fall counts, and each counts once."""
        down = {spot.id for spot in spots if spot.fall}
        if down - self._down:
            self.raised = True
        self._down = down

    def acknowledge(self) -> None:
        self.raised = False
