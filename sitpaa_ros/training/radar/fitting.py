"""Training any of the radar's models by name, and saving it."""

from collections.abc import Sequence
from pathlib import Path

from sitpaa_ros.radar.paper import CLASSIFIERS, NETWORKS
from sitpaa_ros.training.radar import classifiers, recurrent, streaming
from sitpaa_ros.training.radar.examples import Example, descents, windows

_WINDOWS = 40_000  # about this many: neighbours share most of their frames
_DESCENTS = 3_000  # at most, as a KNN carries them all


def fit(
    name: str, examples: Sequence[Example], path: Path, epochs: int | None, seed: int = 0
) -> None:
    if name in CLASSIFIERS:
        features, classes, _ = descents(examples)
        features, classes = (rows[:: len(rows) // _DESCENTS + 1] for rows in (features, classes))
        classifiers.save(classifiers.train(name, features, classes, seed), features, classes, path)
    elif name in NETWORKS:
        stride = sum(len(example.at_paper_rate()) for example in examples) // _WINDOWS + 1
        inputs, classes, _ = windows(examples, stride)
        network = recurrent.train(name, inputs, classes, epochs or recurrent.EPOCHS, seed)
        recurrent.save(network, path)
    else:
        streaming.save(streaming.train(examples, epochs or streaming.EPOCHS, seed), path)
