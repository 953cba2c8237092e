"""The life of one person's fall: confirmed, perhaps acknowledged, and over once they are up."""

from __future__ import annotations

import math

from sitpaa_ros.radar.falls import OFF_THE_FLOOR, SEATED, Recovery, may_be_a_reflection
from sitpaa_ros.radar.judge import Judge, Verdict
from sitpaa_ros.radar.long_lie import LongLie
from sitpaa_ros.radar.spot import Scene, Spot
from sitpaa_ros.radar.track import BODY_LENGTH, NO_SPOT_POINTS

_STIRRING = 2.0  # s unseen; after that, the spot may be one that they have left behind
_SETTLED_TIME = 600.0  # s unseen, after which whoever lies there is a new case


class Watch:
    def __init__(self, judge: Judge, lie: LongLie, scene: Scene, spot: Spot) -> None:
        self._judge, self._lie = judge, lie
        self.spot, self._scene, self._seen, self.verdict = spot, scene, scene.t, Verdict()
        self._recovery: Recovery | None = None  # from a fall until the person is up
        self.acknowledged = False

    @property
    def has_fallen(self) -> bool:
        return self._recovery is not None

    @property
    def alarm(self) -> bool:
        return self.has_fallen and not self.acknowledged

    def step(self, scene: Scene, spot: Spot, *, helping: bool = False) -> None:
        """Who is `helping` someone on the floor kneels down, or seems to by taking their points."""
        self.spot, self._scene, self._seen = spot, scene, scene.t - spot.unseen
        self.verdict = self._judge.step(scene, spot)
        if not (spot.unseen or may_be_a_reflection(scene, spot)):
            self._lie.see(scene.t, spot, self.verdict)
        if self._recovery:
            # A helper must not end an alarm; once it is acknowledged, nor hide the next fall.
            alone = not any(self.is_near(other) for other in scene.spots if other is not spot)
            if self._recovery.is_complete(scene.t, spot, alone or self.acknowledged):
                self._recovery, self.acknowledged = None, False
                self._judge.forget_fall()
                self._lie.end()
        elif self.verdict.fell_from is not None and not (helping or self._lie.is_at_rest(spot)):
            self._recovery = Recovery.to_upright(self.verdict.fell_from)
        self._time_the_lie(scene.t)

    def step_blind(self, t: float) -> None:
        """Go on from the last sighting, so that a fall that had landed is still confirmed."""
        spot = self._unseen_spot(t)
        self.step(self._scene._replace(t=t, spots=[spot]), spot)

    def wait(self, t: float) -> None:
        """Let time pass for someone whose spot has ended."""
        self.spot, self.verdict = self._unseen_spot(t), Verdict(doubt="no longer seen")
        self._time_the_lie(t)

    def outlasts_its_spot(self) -> bool:
        if self.acknowledged:
            return self.spot.unseen < _SETTLED_TIME
        return self.has_fallen or self._lie.time_left(self._seen) < math.inf

    def take_over(self, earlier: Watch) -> None:
        self._lie, self._recovery = earlier._lie, earlier._recovery
        self.acknowledged = earlier.acknowledged

    def acknowledge(self) -> None:
        """The next fall counts once they are off the floor, if only lifted onto a chair."""
        self._recovery, self.acknowledged = Recovery(SEATED), True

    def is_helped_by(self, spot: Spot) -> bool:
        return self.acknowledged and self.spot.unseen < _STIRRING and self.is_near(spot)

    def is_near(self, spot: Spot, reach: float = BODY_LENGTH) -> bool:
        return math.hypot(self.spot.x - spot.x, self.spot.y - spot.y) < reach

    def _time_the_lie(self, t: float) -> None:
        if self._lie.time_left(t) <= 0:
            self._recovery = self._recovery or Recovery(OFF_THE_FLOOR)

    def _unseen_spot(self, t: float) -> Spot:
        unseen = max(t - self._seen, 1e-3)
        return self.spot._replace(vx=0.0, vy=0.0, unseen=unseen, points=NO_SPOT_POINTS)
