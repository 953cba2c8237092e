"""Training one network: on everybody with the paper's augmentations, then by meta-learning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.classifier import adapted_weights
from sitpaa_ros.acoustic.history import APPROACH, CALIBRATED, TRANSITION
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.acoustic import ACTION, PAPER_ACTION, PAPER_POSTURE, POSTURE, PRESENCE
from sitpaa_ros.training.acoustic import networks
from sitpaa_ros.training.acoustic.examples import Example
from sitpaa_ros.training.descent import best_device, descend, up_and_down
from sitpaa_ros.training.export import export

_BATCHES = 100  # in an epoch, as far as
_BATCH_SIZES = 48, 512  # labels allow
_UNLABELLED = -100  # what torch's losses ignore
_TASKS = 8  # people in a step of meta-learning
_META_RATE = 2e-3


class Recipe(NamedTuple):
    names: tuple[str, ...]
    network: Callable[[torch.Size], nn.Module]
    # The augmentations: a share of the last axis, and two sizes in the features' own unit.
    stretch: float
    offset: float
    noise: float


RECIPES = {
    PRESENCE: Recipe(labels.PRESENCES, networks.presence, 0.01, 0.02, 0.03),
    POSTURE: Recipe(labels.POSTURES, networks.OverEpisodes, 0.1, 0.05, 0.06),
    ACTION: Recipe(
        (*labels.ACTIONS, labels.OTHER_MOVEMENT), networks.over_range_and_time, 0.15, 0.04, 0.04
    ),
    PAPER_POSTURE: Recipe(
        labels.POSTURES, partial(networks.Paper, recurrent=False), 0.01, 0.002, 0.002
    ),
    PAPER_ACTION: Recipe(
        labels.ACTIONS, partial(networks.Paper, recurrent=True), 0.15, 0.005, 0.003
    ),
}


class Learner:
    """One kind of model and the examples for it. It uses a GPU if there is one."""

    def __init__(self, kind: str, people: Sequence[Sequence[Example]], seed: int) -> None:
        torch.manual_seed(seed)
        self._kind, self._recipe = kind, RECIPES[kind]
        self._rng = np.random.default_rng(seed)
        device = best_device()
        own = [(n, one) for n, person in enumerate(people) for one in person if one.kind == kind]
        self._people, self._repeats = np.array([(n, one.repeat) for n, one in own]).T
        numbers = {None: _UNLABELLED} | {name: n for n, name in enumerate(self._recipe.names)}
        classes = [[numbers[label] for label in one.labels] for _, one in own]
        self._classes = torch.tensor(classes, device=device)
        self._features = torch.from_numpy(np.array([one.features for _, one in own])).to(device)

        self._network = nn.Sequential(
            self._recipe.network(self._features.shape[1:]), networks.WithBias()
        ).to(device)
        size = self._network.eval()(self._features[:1].float()).shape[1]
        self._weights = nn.Parameter(
            0.05 * torch.randn(len(self._recipe.names), size, device=device)
        )
        self._parameters = [*self._network.parameters(), self._weights]

    def train(self, epochs: int) -> None:
        size = int(np.clip(self._classes.numel() // _BATCHES, *_BATCH_SIZES))
        batches = max(1, self._classes.numel() // size)

        def losses() -> Iterator[Tensor]:
            order = torch.randperm(len(self._classes), device=self._classes.device)
            return map(self._loss, order.tensor_split(batches))

        optimiser = torch.optim.AdamW(self._parameters, 4e-3, weight_decay=0.05)
        schedule = up_and_down(optimiser, epochs * batches, rising_share=0.05)
        self._network.train()
        descend(self._kind, optimiser, losses, epochs, schedule=schedule, largest_gradient=2.0)

    def meta_train(self, steps: int) -> None:
        """Lower the loss that is left after adapting to a person: the paper's equation 14."""
        repeaters = np.unique(self._people[self._repeats == 1])
        optimiser = torch.optim.SGD(self._parameters, lr=_META_RATE)
        self._network.train()
        for module in self._network.modules():
            if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d | nn.Dropout):
                module.eval()  # as in use; a GPU cannot differentiate an LSTM in that mode

        def losses() -> Iterator[Tensor]:
            yield self._loss_after_adapting(self._rng.choice(repeaters, _TASKS))

        descend("meta", optimiser, losses, steps if len(repeaters) else 0, largest_gradient=2.0)

    def save(self, folder: Path) -> None:
        export(
            self._network.cpu(),
            {"features": self._features[:1].float().cpu()},
            folder / f"{self._kind}.onnx",
            kind=self._kind,
            metadata={"names": self._recipe.names, "weights": self._weights.tolist()},
            dynamic_axes={"features": {1: "episodes"} if self._kind == POSTURE else {}},
        )

    def _loss(self, rows: Tensor) -> Tensor:
        features, classes = self._features[rows].float(), self._classes[rows]
        if self._kind == POSTURE:
            features, classes = _retold(features, classes, self._rng)
        scores = self._network(self._augmented(features)) @ self._weights.T
        return cross_entropy(scores, classes.flatten(), label_smoothing=0.01)

    def _loss_after_adapting(self, chosen_people: Array) -> Tensor:
        rows = np.flatnonzero(np.isin(self._people, chosen_people))
        embeddings = self._network(self._features[rows].float())
        classes = self._classes[rows].flatten()
        people, repeats = (
            np.repeat(x[rows], len(classes) // len(rows)) for x in (self._people, self._repeats)
        )
        shown = (repeats == self._rng.integers(2)) & (classes != _UNLABELLED).cpu().numpy()
        losses = []
        for person in np.unique(people):
            taught, asked = (people == person) & shown, (people == person) & ~shown
            scores = embeddings[asked] @ self._adapted(embeddings[taught], classes[taught]).T
            losses.append(cross_entropy(scores, classes[asked], reduction="sum"))
        return torch.stack(losses).sum() / len(classes)

    def _adapted(self, embeddings: Tensor, classes: Tensor) -> Tensor:
        """Adapt as enrolment does. The gradient passes straight through, to first order."""
        start, *examples = (x.detach().cpu().numpy() for x in (self._weights, embeddings, classes))
        return self._weights + self._weights.new_tensor(adapted_weights(start, *examples) - start)

    def _augmented(self, features: Tensor) -> Tensor:
        """Stretch or compress, add a constant, and add noise, as in the paper's section 5.3."""
        recipe, length = self._recipe, features.shape[-1]
        stretch, offset = (
            2 * features.new_empty(2, len(features), *[1] * (features.ndim - 1)).uniform_() - 1
        )
        places = torch.arange(length, device=features.device) * (1 + recipe.stretch * stretch)
        before = places.long().clamp(max=length - 2)
        ends = (features.gather(-1, (before + step).expand_as(features)) for step in (0, 1))
        stretched = torch.lerp(next(ends), next(ends), (places - before).clamp(max=1))
        filled = stretched != 0  # the padding after a movement stays as it is
        return stretched + filled * (
            recipe.offset * offset + recipe.noise * torch.randn_like(features)
        )


def _retold(sittings: Tensor, classes: Tensor, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Make new sittings of old ones: with no empty scene, played backwards, or joined late."""
    sittings[::3, :, CALIBRATED] = 0.0
    if rng.random() < 0.5:
        # Each movement then leads to the episode before it, at the opposite speeds.
        sittings, classes = sittings.flip(1), classes.flip(1)
        sittings[:, :, TRANSITION] = sittings[:, :, TRANSITION].roll(1, 1)
        sittings[:, :, APPROACH] = sittings[:, :, APPROACH].flip(2)
    if rng.random() < 0.3:
        length = int(rng.choice([1, 2, 3, 4]))
        sittings, classes = (
            sittings.reshape(-1, length, *sittings.shape[2:]),
            classes.reshape(-1, length),
        )
    # The first episode that is remembered has none to be compared with, and may have no approach.
    sittings[:, 0, TRANSITION.start : APPROACH.start] = sittings[::2, 0, APPROACH] = 0.0
    return sittings, classes
