"""Decides what is said about the person: their posture, their action, or why neither is known."""

from __future__ import annotations

from statistics import fmean
from typing import NamedTuple

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.method import Method
from sitpaa_ros.acoustic.profiles import CHIRP_RATE, moving_range
from sitpaa_ros.acoustic.receiver import Hop
from sitpaa_ros.acoustic.splitter import Episode, Episodes, Splitter
from sitpaa_ros.geometry import Array
from sitpaa_ros.posture import Posture

LISTENING = "still listening"
CHANGING = "the person is changing posture"
UNSURE = "no posture is likely enough"
NO_EMPTY_SCENE = "the paper's method needs an empty_scene: run sitpaa calibrate acoustic"

_REVIEW = 0.5  # s between looks at a person who is still
_HELD = 3.0  # s for which a posture outlasts a movement
_GONE = labels.NOBODY, labels.FAR
_FAIR_HEARING = 3 * CHIRP_RATE  # chirps; in fewer, a seated person often sounds like another case
# The chances from which no posture is named. Turning away a seated person is the worse mistake.
_SURELY_GONE = 0.85
_SURE = 0.98  # of anything else, in one episode
_SURE_ON_AVERAGE = 0.4  # over many episodes
_AT_FIRST = 0.5  # before a fair hearing, in which an empty desk may sound a little like anything


class Decision(NamedTuple):
    t: float  # s
    posture: Posture = Posture.UNKNOWN  # or SITTING
    seated_posture: str = labels.UNKNOWN
    action: str = labels.NO_ACTION  # named once, in the decision after it ends
    confidence: float = 0.0  # of `seated_posture`
    distance: float | None = None  # m, to the strongest echo that moves
    reason: str = ""  # why `seated_posture` is unknown


class Judge:
    def __init__(self, method: Method, least_confidence: float) -> None:
        self._method, self._least_confidence = method, least_confidence
        self._last: Hop | None = None
        self._action = labels.NO_ACTION
        self._verdict: Decision
        self._start_afresh(0.0)

    def hear(self, hop: Hop) -> None:
        if hop.fault or not self._last:
            self._start_afresh(hop.t)
        if not hop.fault and (movement := self._splitter.step(hop.responses)) is not None:
            self._name_action(hop.t, movement)
        self._last = hop

    def decide(self) -> Decision:
        """Return the decision as of the last hop."""
        assert self._last
        t = self._last.t
        if self._last.fault:
            return Decision(t, reason=self._last.fault)
        settled = self._splitter.is_settled
        if t - self._verdict.t > (_REVIEW if settled else _HELD):
            self._verdict = self._judged(t, self._splitter.episodes())
        action, self._action = self._action, labels.NO_ACTION
        return self._verdict._replace(t=t, action=action)

    def _start_afresh(self, t: float) -> None:
        self._splitter = Splitter()
        self._presences: dict[Episode, dict[str, float]] = {}
        self._verdict = Decision(t, reason=LISTENING)
        self._action = labels.NO_ACTION

    def _name_action(self, t: float, movement: Array) -> None:
        if self._verdict.reason in labels.PRESENCES:
            return
        name, chance = self._method.action.best(movement)
        known = name in labels.ACTIONS and chance >= self._least_confidence
        self._action = name if known else labels.UNKNOWN
        if name in labels.LEANS:
            before = self._verdict
            self._verdict = Decision(t, before.posture, distance=before.distance, reason=CHANGING)

    def _judged(self, t: float, episodes: Episodes) -> Decision:
        if reason := self._objection(episodes):
            if reason != labels.NOBODY and len(episodes[-1].responses) < _FAIR_HEARING:
                return Decision(t, reason=LISTENING)
            if reason in _GONE:
                self._splitter.forget()
            return Decision(t, reason=reason)
        seated = Decision(t, Posture.SITTING, distance=moving_range(episodes[-1].responses))
        if not self._method.posture:
            return seated._replace(reason=NO_EMPTY_SCENE)
        name, chance = self._method.posture.best(episodes)
        if chance < self._least_confidence:
            return seated._replace(reason=UNSURE)
        return seated._replace(seated_posture=name, confidence=chance)

    def _objection(self, episodes: Episodes) -> str | None:
        """Return why no posture should be named, if there is a reason."""
        # Past episodes do not change, so the network hears each of them once.
        known, presence = self._presences, self._method.presence
        self._presences = {one: known.get(one) or presence.chances((one,)) for one in episodes}
        chances = list(self._presences.values())
        for reasons, sure in ((_GONE, _SURELY_GONE), ((labels.NOT_SEATED,), _SURE)):
            if sum(chances[-1][reason] for reason in reasons) > sure:
                return max(reasons, key=chances[-1].__getitem__)
        # One microphone hardly hears an angle, so that takes the evidence of the whole sitting.
        doubts = {reason: fmean(one[reason] for one in chances) for reason in labels.PRESENCES[1:]}
        enough = _SURE_ON_AVERAGE + (_SURE - _SURE_ON_AVERAGE) / len(episodes)
        if len(episodes) == 1 and len(episodes[0].responses) < _FAIR_HEARING:
            enough = _AT_FIRST
        return max(doubts, key=doubts.__getitem__) if sum(doubts.values()) > enough else None
