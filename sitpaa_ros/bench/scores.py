"""Scores, tables and plots that the benchmarks share."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import SupportsFloat

import numpy as np
from matplotlib.figure import Figure
from tabulate import tabulate

from sitpaa_ros.geometry import Array


def confusion(truth: Array, answers: Array, classes: int) -> Array:
    """Count samples by true class (rows) and by answer (columns)."""
    cells = np.asarray(truth, dtype=int) * classes + np.asarray(answers, dtype=int)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def balanced_accuracy(counts: Array) -> float:
    """Return the mean recall of the classes that occur in a confusion matrix."""
    totals = counts.sum(axis=1)
    return float(np.mean(np.diag(counts)[totals > 0] / totals[totals > 0]))


def percent(share: SupportsFloat) -> str:
    return f"{100 * float(share):.1f}%"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a titled Markdown table. Cells appear as given, so format numbers first."""
    return f"{title}\n\n{tabulate(rows, header, tablefmt='github', disable_numparse=True)}\n"


def plot_confusions(matrices: Mapping[str, Array], names: Sequence[str], path: Path) -> None:
    """Draw titled confusion matrices side by side, in percent of each true class."""
    figure = Figure(figsize=(4.2 * len(matrices), 4), layout="constrained")
    for place, (title, counts) in enumerate(matrices.items(), start=1):
        axes = figure.add_subplot(1, len(matrices), place)
        occurs = counts.sum(axis=1) > 0
        percent = 100 * counts[occurs] / counts[occurs].sum(axis=1, keepdims=True)
        axes.imshow(percent, cmap="Blues", vmin=0, vmax=100)
        for (row, column), value in np.ndenumerate(percent):
            colour = "white" if value > 50 else "black"
            axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
        axes.set_yticks(range(len(percent)), np.array(names)[occurs])
        axes.set(title=title, xlabel="answer", ylabel="truth")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)
