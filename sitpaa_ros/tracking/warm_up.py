"""Compiling the tracker's loops before the first person comes. That takes long only once."""

import math

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Odometry
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting
from sitpaa_ros.tracking.tracker import Tracker


def warm_up(tracker: Tracker) -> None:
    """Take every kind of input, and forget it."""
    spots = [Sighting(1, (2.0, 0.0)), Sighting(2, (2.0, 2.0), unseen=1.0)]
    for t in 0.0, 0.1, 0.2:
        tracker.add_odometry(Odometry(t, ORIGIN))
        tracker.add_scan(Scan(t, -math.pi, math.tau / 360, 0.1, 10.0, np.full(360, 3.0)))
        tracker.add_radar(RadarReport(t, spots))
        tracker.add_ranges(Ranges.of(t, [2.0] * 4))
    tracker.reset()
