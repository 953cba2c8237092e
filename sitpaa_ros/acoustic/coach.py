"""Counts the time spent in each posture, and says when slouching has gone on for too long."""

from collections import defaultdict

from sitpaa_ros.acoustic.judge import Decision

SLOUCHES = ("leaning_forward", "lying_on_desk", "holding_head")
_RELIEF = 10.0  # s without slouching, after which the count starts again
_LONGEST_STEP = 1.0  # s; a longer one means that the computer slept


class Coach:
    def __init__(self, patience: float) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._patience = patience
        self._t: float | None = None
        self._slouched = self._relieved = 0.0

    def step(self, decision: Decision) -> bool:
        """Return whether a reminder is due. It is repeated if the slouching goes on."""
        elapsed = 0.0 if self._t is None else min(max(decision.t - self._t, 0.0), _LONGEST_STEP)
        self._t = decision.t
        self.seconds[decision.seated_posture] += elapsed
        if decision.seated_posture in SLOUCHES:
            self._slouched, self._relieved = self._slouched + elapsed, 0.0
        else:
            self._relieved += elapsed
        due = self._slouched >= self._patience
        if due or self._relieved >= _RELIEF:
            self._slouched = 0.0
        return due
