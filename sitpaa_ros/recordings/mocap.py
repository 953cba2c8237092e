"""Recorded human motion: `clips/*.npz` beside `index.csv` and `labels.csv`."""

import csv
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sitpaa_ros.body import JOINTS, Motion
from sitpaa_ros.errors import InputError


@dataclass(frozen=True)
class Clip:
    path: Path
    source: str
    subject: str
    description: str
    licensed: bool  # only licensed clips may train a shipped model


def list_clips(folder: Path) -> list[Clip]:
    with (folder / "index.csv").open(newline="", encoding="utf-8") as file:
        return [
            Clip(
                folder / "clips" / f"{row['clip']}.npz",
                row["source"],
                row["subject"],
                row["description"],
                licensed=row["licence"] != "none stated",
            )
            for row in csv.DictReader(file)
        ]


def read_motion(path: Path) -> Motion:
    """Read one clip. Frames that its data set does not label are labelled `other`."""
    try:
        with np.load(path) as clip:
            order = [list(clip["names"]).index(name) for name in JOINTS]
            joints, fps = clip["joints"][:, order].astype(float), float(clip["fps"])
    except (KeyError, ValueError, IndexError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a motion clip with joints, names and fps") from error
    if len(joints) < 2 or joints.shape[2:] != (3,) or not np.isfinite(joints).all() or not fps > 0:
        raise InputError(f"{path}: a clip needs two or more frames of finite 3-D joints")
    labels = np.full(len(joints), "other", dtype="U9")
    for start, end, label in _intervals(path.parent.parent / "labels.csv").get(path.stem, []):
        labels[round(start * fps) : round(end * fps)] = label
    return Motion(joints, labels, fps)


@cache
def _intervals(path: Path) -> dict[str, list[tuple[float, float, str]]]:
    intervals = defaultdict(list)
    if path.exists():
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                interval = float(row["start_s"]), float(row["end_s"]), row["label"]
                intervals[row["clip"]].append(interval)
    return intervals
