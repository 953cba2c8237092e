"""A shadow that begins while the ranges are out shows no jump, and passes for a real distance."""

from __future__ import annotations

import math

from sitpaa_ros.legs.person import Person, Point

_SHORTEST = 0.5  # s without ranges; the leg filter bridges less
_SHADOWS = 0.4, 1.6  # m: the least that is not noise, and the most that has been measured
_SUSPICION_TIME = 6.0  # s; for ever would keep the robot back from one who really left


class BlackoutWatch:
    """Suspects a shadow if the person comes back farther off than they need be."""

    def __init__(self) -> None:
        self._last: Person | None = None
        self._excess, self._until = 0.0, -math.inf

    def see(self, person: Person, robot: Point) -> None:
        if person.age > 0 or not math.isfinite(sum(person.position) + sum(person.velocity)):
            return
        last, self._last = self._last, person
        if last is None or person.t - last.t < _SHORTEST:
            return
        (x, y), (vx, vy) = last.position, last.velocity
        # Who was leaving may have stopped, and who was coming nearer may have come straight.
        coming = vx * (robot[0] - x) + vy * (robot[1] - y) > 0
        nearer = math.hypot(vx, vy) * (person.t - last.t) * coming
        expected = max(math.dist((x, y), robot) - nearer, 0.0)
        excess = math.dist(person.position, robot) - expected
        if excess > _SHADOWS[0]:
            self._excess = min(excess + self.excess(person.t), _SHADOWS[1])
            self._until = person.t + _SUSPICION_TIME

    def excess(self, t: float) -> float:
        """Return the metres by which the person may be nearer than they seem."""
        return self._excess if t < self._until else 0.0
