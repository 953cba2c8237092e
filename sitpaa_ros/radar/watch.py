"""One person's fall from start to end: confirmed, perhaps acknowledged, and over once they are up."""

from __future__ import annotations

import math

from sitpaa_ros.radar.falls import Recovery, may_be_a_reflection
from sitpaa_ros.radar.judge import Judge, Verdict
from sitpaa_ros.radar.long_lie import LongLie
from sitpaa_ros.radar.spot import Scene, Spot
from sitpaa_ros.radar.track import BODY_LENGTH, NO_SPOT_POINTS

_USUAL_HEIGHT = 1.25  # m: of an upright spot, for someone who was not seen to fall
_SETTLED_TIME = 600.0  # s unseen, after which whoever lies there is a new case


class Watch:
    def __init__(self, judge: Judge, lie: LongLie, t: float, spot: Spot) -> None:
        self._judge, self._lie = judge, lie
        self.spot, self._seen, self.verdict = spot, t, Verdict()
        self._recovery: Recovery | None = None  # from a fall until the person is up
        self.acknowledged = False

    @property
    def has_fallen(self) -> bool:
        return self._recovery is not None

    @property
    def alarm(self) -> bool:
        return self.has_fallen and not self.acknowledged

    def step(self, scene: Scene, spot: Spot) -> None:
        self.spot, self._seen = spot, scene.t - spot.unseen
        self.verdict = self._judge.step(scene, spot)
        if not (spot.unseen or may_be_a_reflection(scene, spot)):
            self._lie.see(scene.t, spot, self.verdict)
        if self._recovery:
            # A helper must not end an alarm. After its acknowledgement, they must not hide the next.
            alone = not any(self.is_near(other) for other in scene.spots if other is not spot)
            if self._recovery.is_complete(scene.t, spot, alone or self.acknowledged):
                self._recovery, self.acknowledged = None, False
        elif self.verdict.fell_from is not None and not self._lie.is_at_rest(spot):
            self._recovery = Recovery(self.verdict.fell_from)
        self._time_the_lie(scene.t)

    def step_blind(self, scene: Scene) -> None:
        """Go on from the last sighting, so that a fall that had landed is still confirmed."""
        self.step(scene, self._unseen_spot(scene.t))

    def wait(self, t: float) -> None:
        """Let time pass for someone whose spot has ended."""
        self.spot, self.verdict = self._unseen_spot(t), Verdict(doubt="no longer seen")
        self._time_the_lie(t)

    def outlasts_its_spot(self) -> bool:
        if self.acknowledged:
            return self.spot.unseen < _SETTLED_TIME
        return self.has_fallen or self._lie.has_begun

    def take_over(self, earlier: Watch) -> None:
        self._lie, self._recovery = earlier._lie, earlier._recovery
        self.acknowledged = earlier.acknowledged

    def acknowledge(self) -> None:
        self._recovery, self.acknowledged = self._recovery or Recovery(_USUAL_HEIGHT), True

    def is_near(self, spot: Spot, reach: float = BODY_LENGTH) -> bool:
        return math.hypot(self.spot.x - spot.x, self.spot.y - spot.y) < reach

    def _time_the_lie(self, t: float) -> None:
        if self._lie.is_long(t):
            self._recovery = self._recovery or Recovery(_USUAL_HEIGHT)

    def _unseen_spot(self, t: float) -> Spot:
        unseen = max(t - self._seen, 1e-3)
        return self.spot._replace(vx=0.0, vy=0.0, unseen=unseen, points=NO_SPOT_POINTS)
