"""Bags made of real scans, with simulated ranges to one of the people marked in them."""

import math
from contextlib import closing

import numpy as np

from sitpaa_ros.bench.tracking.clips import Clip
from sitpaa_ros.geometry import Odometry
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.sim.bag import BagTap
from sitpaa_ros.sim.uwb import UwbErrors

# Each clip's wearer, and the scans that go into its bag.
CLIPS = {
    "person_following_outdoor_1": (2, slice(0, 200)),
    "general_tracking_moving_1": (1005, slice(325, 400)),
}
_EPOCH = 1000.0  # s; a stamp cannot be negative


def bag_of(folder, name, path):
    """Write the bag. Return the scanner's settings, and the wearer's true place by stamp."""
    clip, (person, part) = Clip.read(folder / f"{name}.npz"), CLIPS[name]
    start, end = clip.scans[part][0].t, clip.scans[part][-1].t
    rounds = clip.ranges_to(person, UwbErrors(shadows=0.08 * ("outdoor" in name)), seed=3)
    with closing(BagWriter(path)) as bag:
        tap = BagTap(bag)
        for sample in clip.inputs(rounds):
            moved = sample._replace(t=sample.t + _EPOCH)
            if not start <= sample.t <= end:
                continue
            if isinstance(moved, Odometry):
                tap.odometry(moved.t, moved.pose, float(moved.moving), 0.0)
            else:
                (tap.ranges if isinstance(moved, Ranges) else tap.scan)(moved)
    mount = dict(zip(("scan_x", "scan_y", "scan_yaw"), clip.scanner, strict=True))
    marks = [(clip.scans[int(scan)].t, place) for scan, _, *place in clip.marks_of(person)]
    return mount, {round(t + _EPOCH, 3): place for t, place in marks if start <= t <= end}


def median_error(truth, found):
    """`found` has a place by stamp; one that is missing counts as infinitely wrong."""
    errors = [math.dist(found.get(t, (math.inf, 0)), place) for t, place in truth.items()]
    return np.median(np.nan_to_num(errors, nan=math.inf))
