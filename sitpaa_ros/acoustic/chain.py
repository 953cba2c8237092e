"""The whole acoustic chain: stamped samples in, echoes and decisions out."""

from __future__ import annotations

from sitpaa_ros.acoustic.chirp import SITPAA_CHIRP, Chirp
from sitpaa_ros.acoustic.judge import Decision, Judge
from sitpaa_ros.acoustic.method import Method
from sitpaa_ros.acoustic.ranging import Echo, Ranger
from sitpaa_ros.acoustic.receiver import Hop, Receiver
from sitpaa_ros.geometry import Array

DRIVING = "the robot is driving"
SETTLING_TIME = 0.5  # s after driving, for the robot's sway and the sound card's delay
_HOPS_PER_DECISION = 2
_GAP = 0.5  # s between the stamps and the count of samples, beyond which all starts afresh


class AcousticChain:
    """Gives an `Echo` for each chirp and, for SitPAA's chirp, five `Decision`s a second."""

    def __init__(
        self, method: Method, least_confidence: float, rate: int, chirp: Chirp = SITPAA_CHIRP
    ) -> None:
        self.rate = rate
        self._method, self._least_confidence, self._chirp = method, least_confidence, chirp
        self._next_t = 0.0
        self._start_afresh()

    def step(self, t: float, samples: Array, *, driving: bool = False) -> list[Echo | Decision]:
        """Take any number of samples, of which the first was heard at `t`."""
        if abs(t - self._next_t) > _GAP:
            self._start_afresh()
        self._next_t = t + len(samples) / self.rate
        results: list[Echo | Decision] = []
        for heard in self._receiver.step(t, samples):
            if not isinstance(heard, Hop):
                results += self._ranger.step(heard)
                continue
            self._judge.hear(heard._replace(fault=heard.fault or DRIVING) if driving else heard)
            self._hops += 1
            if self._hops % _HOPS_PER_DECISION == 0:
                results.append(self._judge.decide())
        return results

    def _start_afresh(self) -> None:
        self._receiver = Receiver(self.rate, self._chirp)
        self._ranger = Ranger(self._chirp, self.rate)
        self._judge = Judge(self._method, self._least_confidence)
        self._hops = 0
        self.watch = self._receiver.watch
