"""A network that embeds features, and a last layer that a few examples can adapt."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sitpaa_ros.geometry import Array

_LOYALTY = 1.0  # weight of the squared distance from the trained layer, against the summed loss


@dataclass(frozen=True)
class Classifier:
    embed: Callable[[Array], Array]  # features -> a vector that ends in a 1, for the bias
    names: tuple[str, ...]
    weights: Array  # names x embedding

    def chances(self, features: Array) -> dict[str, float]:
        scores = self.embed(features)[None] @ self.weights.T
        return dict(zip(self.names, _softmax(scores)[0].tolist(), strict=True))

    def adapted(self, examples: Sequence[tuple[str, Array]]) -> Classifier:
        """Fit the last layer to one person's examples. A new label becomes a new class."""
        labels = [label for label, _ in examples]
        names = tuple(dict.fromkeys([*self.names, *labels]))
        embeddings = np.array([self.embed(features) for _, features in examples])
        classes = np.array([names.index(label) for label in labels])
        # A new class starts as a copy of the classes that its examples are taken for now.
        taken_for = _softmax(embeddings @ self.weights.T)
        new = [taken_for[classes == n].mean(axis=0) for n in range(len(self.names), len(names))]
        start = np.vstack([self.weights, *(shares @ self.weights for shares in new)])
        return replace(self, names=names, weights=adapted_weights(start, embeddings, classes))


def adapted_weights(start: Array, embeddings: Array, classes: Array) -> Array:
    """Descend the cross-entropy from `start` (the paper's equation 13), without straying far."""
    from scipy.optimize import minimize  # slow to import, and most runs adapt nothing

    targets = np.eye(len(start))[classes]

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(start.shape)
        chances = _softmax(embeddings @ (start + change).T)
        loss = -np.log((chances * targets).sum(axis=1) + 1e-300).sum() + _LOYALTY / 2 * flat @ flat
        return loss, ((chances - targets).T @ embeddings + _LOYALTY * change).ravel()

    fitted = minimize(
        loss_and_gradient, np.zeros(start.size), jac=True, method="L-BFGS-B", tol=1e-5
    )
    return start + fitted.x.reshape(start.shape)


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=float)
    return odds / odds.sum(axis=1, keepdims=True)
