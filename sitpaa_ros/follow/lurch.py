"""A sudden lurch, which is how a fall looks without the radar.

The track then goes along with the trunk, while the feet stay behind, below the scan.
"""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.legs.person import LegState, Person, Point

_BEFORE, _SUDDEN = 1.55, 0.55  # s
_SLOW, _FAST = 0.55, 0.8  # m/s before, and within the sudden part
_LONGEST_FALL = 1.2  # s after its fastest part; nor has anyone who walks on later than this
_BODY_LENGTH = 1.7  # m; who gets farther than this has not fallen


class LurchWatch:
    def __init__(self) -> None:
        self._rounds: deque[Person] = deque()
        self._feet: Point | None = None
        self._lurched = -math.inf

    def see(self, person: Person) -> Point | None:
        """Return where the person stood, for as long as they may be lying from there."""
        rounds = self._rounds
        rounds.append(person)
        while person.t - rounds[0].t > _BEFORE + _SUDDEN:
            rounds.popleft()
        first, onset = rounds[0], next(one for one in rounds if person.t - one.t < _SUDDEN)
        was_slow = math.dist(first.position, onset.position) < _SLOW * (onset.t - first.t)
        if was_slow and math.dist(onset.position, person.position) > _FAST * _SUDDEN:
            self._feet, self._lurched = self._feet or onset.position, person.t
        walks_on = all(
            one.state == LegState.WALKING for one in rounds if person.t - one.t < _SUDDEN
        )
        if self._feet and (
            math.dist(self._feet, person.position) > _BODY_LENGTH
            or (walks_on and person.t - self._lurched > _LONGEST_FALL)
        ):
            self._feet = None
        return self._feet
