"""Running the tracker through a clip of real scans, and comparing it with the marks."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.tracking.clips import Clip
from sitpaa_ros.geometry import Array, Odometry
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.sim.uwb import UwbErrors
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.tracker import Tracker

MATCH = 0.75  # m, as in Leigh's benchmarks
_NO_RANGES = (math.nan,) * 4


class WearerScore(NamedTuple):
    errors: Array  # m, at each of the wearer's marks; infinite where the tracker had no place
    changes: int  # marks that it missed while it was on another person


def track(clip: Clip, rounds: list[Ranges], *, with_scans: bool = True) -> list[People]:
    """Return what the tracker says at each scan."""
    settings, results = LegSettings(), []
    tracker = Tracker(
        settings, leg_classifier(settings), clip.scanner, has_odometry=bool(clip.odometry)
    )
    for sample in clip.inputs(rounds):
        if isinstance(sample, Odometry):
            tracker.add_odometry(sample)
        elif isinstance(sample, Ranges):
            results.append(tracker.add_ranges(sample))
        elif isinstance(sample, Scan) and with_scans:
            tracker.add_scan(sample)
    return results


def score_wearer(
    clip: Clip, person: float, errors: UwbErrors, seed: int, *, with_scans: bool = True
) -> WearerScore:
    results = track(clip, clip.ranges_to(person, errors, seed), with_scans=with_scans)
    distances, changes = [], 0
    for scan, _, *place in clip.marks_of(person).tolist():
        found = results[int(scan)].wearer.position
        distances.append(math.dist(found, place))
        everyone = clip.marks[clip.marks[:, 0] == scan, 2:]
        changes += distances[-1] > MATCH and any(math.dist(found, one) < 0.3 for one in everyone)
    return WearerScore(np.nan_to_num(distances, nan=math.inf), changes)


def bystanders(clip: Clip) -> list[People]:
    """Nobody wears the modules, so everyone is a bystander."""
    return track(clip, [Ranges(scan.t, _NO_RANGES) for scan in clip.scans])


def matched_share(clip: Clip, results: list[People]) -> float:
    """Return the share of marks that have a track of their own."""
    matched = 0
    for scan in np.unique(clip.marks[:, 0]):
        tracks = [one.position for one in results[int(scan)].bystanders or ()]
        for place in clip.marks[clip.marks[:, 0] == scan, 2:]:
            nearest = min(tracks, key=lambda one: math.dist(one, place), default=None)
            if nearest and math.dist(nearest, place) < MATCH:
                tracks.remove(nearest)
                matched += 1
    return matched / len(clip.marks)
