"""What a method concludes about one spot, and what it needs to do so."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sitpaa_ros.geometry import Array
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.spot import Scene, Spot

# The order of every model's classes.
POSTURES = (Posture.STANDING, Posture.SITTING, Posture.LYING)


class Model(Protocol):
    def __call__(self, *inputs: Array) -> list[Array]: ...


class Verdict(NamedTuple):
    chances: Sequence[float] = ()  # of each of POSTURES; the rest is anything else
    doubt: str = ""  # why there are no chances
    fall_suspected: bool = False
    fell_from: float | None = None  # m: the spot's height before a fall that is now confirmed

    @property
    def lying(self) -> float:
        return self.chances[POSTURES.index(Posture.LYING)] if self.chances else 0.0


class Judge(Protocol):
    """Watches one spot for as long as it lasts."""

    def step(self, scene: Scene, spot: Spot) -> Verdict: ...
    def forget_fall(self) -> None: ...
