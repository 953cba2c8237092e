"""A sudden lurch, which is how a fall looks without the radar.

The track then goes along with the trunk, while the feet stay behind, below the scan.
"""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.legs.person import LegState, Person, Point

_BEFORE, _SUDDEN = 1.55, 0.55  # s
_SLOW, _FAST, _FASTER = 0.55, 0.6, 0.35  # m/s before; within the sudden part; and the difference
_LEAP, _VAGUE = 0.3, 0.2  # m in one round, and m of error: then it is the track that moves
# Nobody has fallen who gets this many metres farther, or who still walks this many seconds later.
_BODY_LENGTH, _LONGEST_FALL = 1.7, 1.0


class LurchWatch:
    def __init__(self) -> None:
        self.feet: Point | None = None  # where they stood, while they may be lying from there
        self._rounds: deque[Person] = deque()
        self._lurched = -math.inf

    def see(self, person: Person) -> None:
        """Take a round in which a second sensor shows them."""
        rounds = self._rounds
        is_vague = person.covariance[0] + person.covariance[2] > _VAGUE**2
        if is_vague or (rounds and math.dist(rounds[-1].position, person.position) > _LEAP):
            rounds.clear()
        rounds.append(person)
        while person.t - rounds[0].t > _BEFORE + _SUDDEN:
            rounds.popleft()
        sudden = [one for one in rounds if person.t - one.t < _SUDDEN]
        first, onset = rounds[0], sudden[0]
        before = math.dist(first.position, onset.position) / max(onset.t - first.t, 1e-3)
        speed = math.dist(onset.position, person.position) / _SUDDEN
        if first is not onset and before < _SLOW and speed > max(_FAST, before + _FASTER):
            self.feet, self._lurched = self.feet or onset.position, person.t
        walks = all(one.state == LegState.WALKING for one in sudden)
        if walks and person.t - self._lurched > _LONGEST_FALL:
            self.feet = None
        self.see_place(person.position)

    def see_place(self, place: Point) -> None:
        if self.feet and math.dist(self.feet, place) > _BODY_LENGTH:
            self.feet = None
