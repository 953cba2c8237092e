"""The paper's five scores."""

import math

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from sitpaa_ros.geometry import Array

METRICS = "Accuracy", "Precision", "Recall", "F1", "AUC"


def scores(truth: Array, chances: Array) -> dict[str, float]:
    """All but accuracy are means over the classes that occur."""
    answers, classes = chances.argmax(axis=1), np.unique(truth)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, answers, labels=classes, average="macro", zero_division=0
    )
    area = math.nan
    if len(classes) > 1:
        area = float(np.mean([roc_auc_score(truth == one, chances[:, one]) for one in classes]))
    return dict(zip(METRICS, (np.mean(answers == truth), precision, recall, f1, area), strict=True))
