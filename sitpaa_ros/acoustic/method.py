"""A method: which features each question is answered from, and by which classifier."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.classifier import Classifier
from sitpaa_ros.acoustic.splitter import Episodes, Splitter, hops_of
from sitpaa_ros.geometry import Array

Heard = TypeVar("Heard")


class Sample(NamedTuple):
    """The responses of an action, of taking and holding a posture, or of the empty scene."""

    label: str
    responses: Array


@dataclass(frozen=True)
class Reader(Generic[Heard]):
    features: Callable[[Heard], Array]
    classifier: Classifier

    def chances(self, heard: Heard) -> dict[str, float]:
        return self.classifier.chances(self.features(heard))

    def best(self, heard: Heard) -> tuple[str, float]:
        return max(self.chances(heard).items(), key=lambda item: item[1])

    def adapted(self, examples: Sequence[tuple[str, Heard]]) -> Reader[Heard]:
        if not examples:
            return self
        learned = [(label, self.features(heard)) for label, heard in examples]
        return replace(self, classifier=self.classifier.adapted(learned))


@dataclass(frozen=True)
class Method:
    presence: Reader[Episodes]
    posture: Reader[Episodes] | None  # None if the paper's method lacks its empty scene
    action: Reader[Array]

    def adapted(self, samples: Sequence[Sample]) -> Method:
        """Return the method fitted to one person. A label that is no action names a posture."""
        # Each posture is learned with what led up to it, and as if the chain had just started.
        still = [
            (label, heard)
            for label, episodes in episodes_of(samples)
            for heard in (episodes, (episodes[-1].alone(),))
        ]
        presences = [(a if a == labels.NOBODY else labels.SEATED, b) for a, b in still]
        postures = [(label, heard) for label, heard in still if label != labels.NOBODY]
        return Method(
            self.presence.adapted(presences),
            self.posture.adapted(postures) if self.posture else None,
            self.action.adapted([sample for sample in samples if sample.label in labels.ACTIONS]),
        )


def episodes_of(samples: Sequence[Sample]) -> Iterator[tuple[str, Episodes]]:
    """Hear postures and empty scenes one after the other, as they were recorded."""
    splitter = Splitter()
    for label, responses in samples:
        if label not in labels.ACTIONS:
            for hop in hops_of(responses):
                splitter.step(hop)
            yield label, splitter.episodes()
        if label in (*labels.ACTIONS, labels.NOBODY):
            splitter = Splitter()


def empty_scene_of(samples: Sequence[Sample]) -> Array | None:
    """Return the mean response of the last sample with nobody in it."""
    empty = [sample.responses for sample in samples if sample.label == labels.NOBODY]
    return empty[-1].mean(axis=0) if empty else None
