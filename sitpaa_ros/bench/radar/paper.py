"""The paper's tables, on recorded people seen by the simulated radar at the paper's mount."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.radar.recorded import seeded
from sitpaa_ros.bench.scores import table
from sitpaa_ros.geometry import Array
from sitpaa_ros.parallel import run_all
from sitpaa_ros.radar.paper import CLASSIFIERS, NETWORKS
from sitpaa_ros.recordings.mocap import Clip, read_motion
from sitpaa_ros.sim.radar.mounts import WALL
from sitpaa_ros.sim.radar.scenes import staged
from sitpaa_ros.training.radar import classifiers, recurrent
from sitpaa_ros.training.radar.examples import LYING, descents, filmed_examples, windows
from sitpaa_ros.training.radar.metrics import METRICS, scores

_RATIOS = 50, 60, 70, 80, 90  # % for training
_LEFT_OUT = "one person out"
_QUANTISED_SPLIT, _BITS = "80-20", (8, 16, 32)
_WINDOWS = 3300  # what the paper's iterations per epoch imply


class _Samples(NamedTuple):
    inputs: Array
    classes: Array
    people: Array

    def folds(self, seed: int) -> dict[str, list[Array]]:
        """Return which samples are tested in each fold of each of the paper's six splits."""
        place = np.random.default_rng(seed).permutation(len(self.classes)) / len(self.classes)
        mixed = {f"{ratio}-{100 - ratio}": [place >= ratio / 100] for ratio in _RATIOS}
        return mixed | {_LEFT_OUT: [self.people == person for person in np.unique(self.people)]}


def report(clips: Sequence[Clip], people: int, epochs: int, seed: int, workers: int | None) -> str:
    """Use the people with the most falls: only they show all three postures."""
    falls = Counter(clip.subject for clip in clips if "fall" in clip.description)
    chosen = dict(falls.most_common(people))
    examples = []
    for clip in (clip for clip in clips if clip.subject in chosen):
        rng = seeded(clip.path, seed)
        examples += filmed_examples(clip.subject, staged(read_motion(clip.path), rng), WALL, rng)
    stride = max(len(windows(examples, 2)[1]) * 2 // _WINDOWS, 1)
    of_networks, of_classifiers = (
        _Samples(*windows(examples, stride)),
        _Samples(*descents(examples)),
    )
    heading = (
        f"The paper's tables: {len(chosen)} recorded people through the simulated radar, "
        f"{len(of_networks.classes)} windows and {len(of_classifiers.classes)} descents. "
        "As in the paper, the five ratios put the same people on both sides.\n"
    )
    tables = _network_tables(of_networks, epochs, seed, workers)
    return "\n".join([heading, _classifier_table(of_classifiers, seed), *tables])


def _classifier_table(samples: _Samples, seed: int) -> str:
    inputs, classes, _ = samples
    splits, rows = samples.folds(seed), []
    for name in CLASSIFIERS:
        row = [name]
        for folds in splits.values():
            right = []
            for test in folds:
                model = classifiers.train(name, inputs[~test], classes[~test], seed)
                answers = classifiers.chances(model, inputs[test]).argmax(axis=1)
                right.append((answers == LYING) == (classes[test] == LYING))
            row.append(_percent(np.concatenate(right).mean()))
        rows.append(row)
    return table("Accuracy of fall or not, %", ["classifier", *splits], rows)


def _network_tables(
    samples: _Samples, epochs: int, seed: int, workers: int | None
) -> Iterator[str]:
    splits = samples.folds(seed)
    jobs = [(name, split) for name in NETWORKS for split in splits]
    work = partial(_try_network, samples, splits, epochs, seed)
    results = dict(zip(jobs, run_all(work, jobs, "training", workers), strict=True))
    for metric in METRICS:
        rows = [[name, *(results[name, split][metric] for split in splits)] for name in NETWORKS]
        yield table(f"{metric}, %", ["network", *splits], rows)
    columns = ["bytes", "operations", *(f"{bits} bits" for bits in _BITS), "Accuracy"]
    rows = [[name, *(results[name, _QUANTISED_SPLIT][key] for key in columns)] for name in NETWORKS]
    title = f"Memory, operations for a window, and accuracy in fixed point at {_QUANTISED_SPLIT}, %"
    yield table(title, ["network", *columns[:-1], "float"], rows)


def _try_network(
    samples: _Samples,
    splits: Mapping[str, list[Array]],
    epochs: int,
    seed: int,
    job: tuple[str, str],
) -> dict[str, str]:
    (name, split), (inputs, classes, _) = job, samples
    truth, chances = [], []
    for test in splits[split]:
        network = recurrent.train(name, inputs[~test], classes[~test], epochs, seed)
        truth.append(classes[test])
        chances.append(network.chances(inputs[test]))
    found = scores(np.concatenate(truth), np.concatenate(chances))
    if split == _QUANTISED_SPLIT:
        for bits in _BITS:
            rounded = network.quantised(bits).chances(inputs[test])
            found[f"{bits} bits"] = scores(classes[test], rounded)["Accuracy"]
    cost = {"bytes": f"{4 * network.weights():,}", "operations": f"{network.operations():,}"}
    return {key: _percent(share) for key, share in found.items()} | cost


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"
