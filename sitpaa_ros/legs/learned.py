"""The default classifier: a recurrent network on the tracked legs' motion."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.features import FEATURES, FeatureStream
from sitpaa_ros.legs.knees import Knees
from sitpaa_ros.legs.person import LegState, Verdict
from sitpaa_ros.legs.ranges import Ranges

MEMORY_SHAPE = (2, 1, 128)  # layers, batch, units
WALKING_PROBABILITY = 0.5  # calling a shuffle a walk moves the robot, so the best guess won't do
# Training weighs the four states alike; in life, standing still is the commonest by far.
_ODDS = np.array([1.3, 1.3, 1.1, 1.4])
_LEAST_PROBABILITY = 0.3
_WARM_UP = 0.35  # s


class LearnedClassifier:
    """`network` maps features and memory to the four known states' probabilities and memory."""

    def __init__(
        self, network: Callable[[Array, Array], Sequence[Array]], takes: Sequence[str]
    ) -> None:
        """`takes` names the features that the network was trained on, in their order."""
        self._network, self._columns = network, np.array([FEATURES.index(name) for name in takes])
        self._memory = np.zeros(MEMORY_SHAPE, dtype=np.float32)
        self._features: FeatureStream | None = None
        self._ready_at = 0.0
        self._verdict = Verdict()

    def step(self, ranges: Ranges, knees: Knees) -> Verdict:
        if self._features is None:
            self._features, self._ready_at = FeatureStream(ranges.t, knees), ranges.t + _WARM_UP
        elif (features := self._features.step(ranges, knees)) is not None:
            probabilities, self._memory = self._network(
                features[None, None, self._columns], self._memory
            )
            if ranges.t >= self._ready_at:
                weighted = _ODDS * probabilities.ravel()
                self._verdict = decide((0.0, *(weighted / weighted.sum()).tolist()))
        return self._verdict


def decide(probabilities: tuple[float, ...]) -> Verdict:
    if probabilities[LegState.WALKING] >= WALKING_PROBABILITY:
        return Verdict(LegState.WALKING, probabilities)
    in_place = (LegState.STOPPED, LegState.LINGERING, LegState.SIT_STAND)
    state = max(in_place, key=probabilities.__getitem__)
    # Wavering between walking and one other state is normal as a walk starts or ends.
    sure = max(probabilities) >= _LEAST_PROBABILITY
    return Verdict(state if sure else LegState.UNKNOWN, probabilities)
