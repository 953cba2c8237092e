"""Putting the acoustic core together with its models."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from sitpaa_ros.acoustic import features
from sitpaa_ros.acoustic.chain import AcousticChain
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP, Chirp
from sitpaa_ros.acoustic.classifier import Classifier
from sitpaa_ros.acoustic.history import history_features, present_features
from sitpaa_ros.acoustic.method import Method, Reader, empty_scene_of
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.network import SHIPPED, Network
from sitpaa_ros.recordings.acoustic_samples import read_samples

# A model's kind is also the name of its file.
PRESENCE, POSTURE, ACTION = "acoustic_presence", "acoustic_posture", "acoustic_action"
PAPER_POSTURE, PAPER_ACTION = "acoustic_paper_posture", "acoustic_paper_action"
KINDS = PRESENCE, POSTURE, ACTION, PAPER_POSTURE, PAPER_ACTION


def load_chain(
    settings: AcousticSettings, rate: int = RATE, chirp: Chirp = SITPAA_CHIRP
) -> AcousticChain:
    return AcousticChain(load_method(settings), settings.seated_confidence, rate, chirp)


def load_method(settings: AcousticSettings) -> Method:
    """Return the chosen method, with the user's empty scene and enrolment."""
    enrolled, calibrated = (
        read_samples(Path(name).expanduser()) if name else []
        for name in (settings.enrollment, settings.empty_scene)
    )
    if calibrated and empty_scene_of(calibrated) is None:
        raise InputError(f"{settings.empty_scene}: holds no empty scene")
    return trained_method(settings, empty_scene_of([*enrolled, *calibrated])).adapted(enrolled)


def trained_method(settings: AcousticSettings, empty_scene: Array | None) -> Method:
    """Return the chosen method as it was trained."""
    load = partial(_load, settings.acoustic_models)
    presence = Reader(present_features, load(PRESENCE))
    if settings.method != "paper":
        posture = Reader(partial(history_features, empty_scene=empty_scene), load(POSTURE))
        return Method(presence, posture, Reader(features.action_features, load(ACTION)))

    from sitpaa_ros.acoustic import paper  # only this method waits for the compiler

    action = Reader(paper.action_features, load(PAPER_ACTION))
    if empty_scene is None:
        return Method(presence, None, action)
    six_distances = partial(paper.posture_features, empty_scene=empty_scene)
    return Method(presence, Reader(six_distances, load(PAPER_POSTURE)), action)


@cache
def _load(folder: str, kind: str) -> Classifier:
    network = Network((Path(folder).expanduser() if folder else SHIPPED) / f"{kind}.onnx", kind)
    names, weights = network.metadata["names"], network.metadata["weights"]
    return Classifier(lambda one: network(one[None])[0][-1], tuple(names), np.array(weights))
