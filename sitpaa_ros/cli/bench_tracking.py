"""`sitpaa bench tracking`."""

import argparse
from dataclasses import replace

import numpy as np

from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.bench.tracking.clips import Clip
from sitpaa_ros.bench.tracking.scoring import MATCH, bystanders, matched_share, score_wearer
from sitpaa_ros.bench.tracking.timing import Walk, step_times
from sitpaa_ros.cli.options import count
from sitpaa_ros.recordings.files import data_folder
from sitpaa_ros.sim.uwb import ERROR_LEVELS

_SHADOWED = ERROR_LEVELS["shadowed"]
_ERRORS = {
    "shadowed": _SHADOWED,
    "pessimistic and shadowed": replace(ERROR_LEVELS["pessimistic"], shadows=_SHADOWED.shadows),
}
_OUTDOORS, _WHEELCHAIR = "person_following_outdoor_1", "general_tracking_moving_1"
_NOBODY = "negative_2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--draws", type=count, default=5, help="of range errors; default: 5")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: argparse.Namespace) -> None:
    folder, first = data_folder("lidar"), 1000 * arguments.seed
    clips = {name: Clip.read(folder / f"{name}.npz") for name in (_OUTDOORS, _WHEELCHAIR, _NOBODY)}
    seeds = range(first, first + arguments.draws)
    rows = [
        [name, errors, "with" if scans else "without", *_wearer(clips[name], errors, seeds, scans)]
        for name in (_OUTDOORS, _WHEELCHAIR)
        for errors in _ERRORS
        for scans in (True, False)
    ]
    header = ["Clip", "Range errors", "Scans", "Marks", "Median error", "Within 0.3 m"]
    title = "The wearer in real scans, with simulated ranges"
    print(table(title, [*header, "Missed", "On another person"], rows))
    header = ["Clip", "Marks matched", "Tracks", "In a scan", "Of those, seen to move"]
    print(table("Bystanders in real scans", header, [
        [name, *_bystanders(clips[name])] for name in (_WHEELCHAIR, _NOBODY)
    ]))  # fmt: skip
    times = [[name, f"{1e3 * seconds:.3f} ms"] for name, seconds in step_times(Walk(first))]
    print(table("A step, with simulated scans of 720 beams", ["Tracker", "CPU"], times))


def _wearer(clip: Clip, errors: str, seeds: range, with_scans: bool) -> list[object]:
    """Each marked person in turn wears the modules."""
    people = np.unique(clip.marks[:, 1]).tolist()
    scores = [
        score_wearer(clip, person, _ERRORS[errors], seed * len(people) + n, with_scans=with_scans)
        for n, person in enumerate(people)
        for seed in seeds
    ]
    off = np.concatenate([score.errors for score in scores])
    shares = percent(np.mean(off <= 0.3)), f"{np.mean(off > MATCH):.2%}"
    return [len(off), f"{np.median(off):.3f} m", *shares, sum(one.changes for one in scores)]


def _bystanders(clip: Clip) -> list[object]:
    results = bystanders(clip)
    tracked = [one for people in results for one in people.bystanders or ()]
    return [
        percent(matched_share(clip, results)) if len(clip.marks) else "nobody is there",
        len({one.id for one in tracked}),
        f"{len(tracked) / len(results):.2f}",
        f"{sum(one.has_moved for one in tracked) / len(results):.2f}",
    ]
