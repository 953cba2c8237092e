"""What differs between people: their size and their manner of walking."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sitpaa_ros.sim.people.aids import AIDS

ANKLE_HEIGHT = 0.07  # m


@dataclass(frozen=True)
class Build:
    height: float = 1.72  # m
    stance: float = 0.2  # m between the ankles
    step_time: float = 0.56  # s per step at 1 m/s
    swing_share: float = 0.8  # of a step spent with one foot in the air
    knee_softness: float = 0.1  # s over which the knees round off a jointed doll's motion
    foot_lift: float = 0.12  # m, at a full stride
    straightness: float = 0.994  # hip to ankle when standing, as a share of the leg's length
    stoop: float = 0.03  # rad of forward lean
    speed: float = 1.0  # m/s, at ease
    aid: str = "none"  # one of AIDS

    def __post_init__(self) -> None:
        if self.aid not in AIDS:
            raise ValueError(f"aid must be one of {', '.join(AIDS)}, not {self.aid!r}")

    @classmethod
    def random(cls, rng: np.random.Generator) -> Build:
        """Draw an adult. One in three has an older gait: slow, wide, low and stooped."""
        age = rng.uniform(0.5, 1.0) if rng.random() < 1 / 3 else rng.uniform(0.0, 0.3)
        return cls(
            height=rng.uniform(1.48, 1.95),
            stance=rng.uniform(0.13, 0.27) + 0.04 * age,
            step_time=rng.uniform(0.48, 0.66) - 0.04 * age,
            swing_share=rng.uniform(0.75, 0.88) - 0.15 * age,
            knee_softness=rng.uniform(0.06, 0.13),
            foot_lift=rng.uniform(0.08, 0.17) * (1 - 0.6 * age),
            straightness=rng.uniform(0.98, 0.999) - 0.012 * age,
            stoop=rng.uniform(0.0, 0.08) + 0.2 * age,
            speed=rng.uniform(0.75, 1.35) * (1 - 0.5 * age),
        )

    @property
    def leg(self) -> float:
        """Hip to ankle, half of it thigh and half shank."""
        return 0.49 * self.height

    @property
    def hip_height(self) -> float:
        return ANKLE_HEIGHT + self.straightness * self.leg
