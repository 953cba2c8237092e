"""The paper's three classifiers of descents, fitted by scikit-learn and exported through torch."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from torch import Tensor, nn

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.radar import FALLS
from sitpaa_ros.training.export import export
from sitpaa_ros.training.radar.examples import LYING, STANDING

_NEIGHBOURS = 5


def train(name: str, features: Array, classes: Array, seed: int = 0) -> Pipeline:
    """As in the paper, the SVM only tells falls from the rest."""
    if len(classes) < _NEIGHBOURS or not 0 < np.sum(classes == LYING) < len(classes):
        raise InputError(f"{name} needs {_NEIGHBOURS} or more descents, with and without a fall")
    if name == "svm":
        classifier, classes = SVC(gamma=1 / 3), np.where(classes == LYING, LYING, STANDING)
    elif name == "forest":
        classifier = RandomForestClassifier(criterion="entropy", max_depth=10, random_state=seed)
    else:
        classifier = KNeighborsClassifier(_NEIGHBOURS)
    return make_pipeline(StandardScaler(), classifier).fit(features, classes)


def chances(model: Pipeline, features: Array) -> Array:
    """Return a column for each of the three classes. The SVM's are its margin, squashed."""
    columns = np.zeros((len(features), 3))
    if isinstance(model[-1], SVC):
        fall = 1 / (1 + np.exp(-model.decision_function(features)))
        columns[:, model.classes_] = np.column_stack([1 - fall, fall])
    else:
        columns[:, model.classes_] = model.predict_proba(features)
    return columns


def save(model: Pipeline, features: Array, classes: Array, path: Path) -> None:
    """`features` and `classes` are those that it was trained on, which is all that a KNN is."""
    exported = _Exported(model, features, classes)
    export(exported, {"features": torch.zeros(1, 3)}, path, kind=FALLS)


class _Exported(nn.Module):
    """Gives what `chances` gives, for one row."""

    def __init__(self, model: Pipeline, features: Array, classes: Array) -> None:
        super().__init__()
        self._scaler, self._classifier = model[0], model[-1]
        self._training = self._scaler.transform(features), classes

    def forward(self, features: Tensor) -> Tensor:
        row = (features[0] - _floats(self._scaler.mean_)) / _floats(self._scaler.scale_)
        if isinstance(self._classifier, KNeighborsClassifier):
            return self._neighbours(row)[None]
        found = self._margin(row) if isinstance(self._classifier, SVC) else self._trees(row)
        return found[None] @ _floats(np.eye(3)[self._classifier.classes_])

    def _neighbours(self, row: Tensor) -> Tensor:
        rows, classes = self._training
        distances = (_floats(rows) - row).square().sum(1)
        return _floats(np.eye(3)[classes])[distances.topk(_NEIGHBOURS, largest=False)[1]].mean(0)

    def _margin(self, row: Tensor) -> Tensor:
        svm = self._classifier
        kernel = (-svm.gamma * (_floats(svm.support_vectors_) - row).square().sum(1)).exp()
        fall = (_floats(svm.dual_coef_) @ kernel + _floats(svm.intercept_)).sigmoid()
        return torch.cat([1 - fall, fall])

    def _trees(self, row: Tensor) -> Tensor:
        """Walk down all trees at once. A leaf leads to itself."""
        trees = [estimator.tree_ for estimator in self._classifier.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])

        def joined(name: str) -> Array:
            return np.concatenate([getattr(tree, name) for tree in trees])

        children = np.column_stack([joined("children_left"), joined("children_right")])
        own = np.arange(len(children))[:, None]
        children = np.where(children < 0, own, children + np.repeat(roots, sizes)[:, None])
        goes_right = row[torch.tensor(joined("feature").clip(0))] > _floats(joined("threshold"))
        following = torch.where(goes_right, *map(torch.tensor, (children[:, 1], children[:, 0])))
        nodes = torch.tensor(roots)
        for _ in range(max(tree.max_depth for tree in trees)):
            nodes = following[nodes]
        votes = joined("value")[:, 0]
        return _floats(votes / votes.sum(axis=1, keepdims=True))[nodes].mean(0)


def _floats(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)
