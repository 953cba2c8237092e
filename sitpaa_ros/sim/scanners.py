"""Planar laser scanners, and how each reports what it does not see."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class ScannerModel:
    beams: int
    view: float  # rad, centred on straight ahead
    range_min: float  # m, as it reports it
    blind_zone: float  # m
    range_max: float  # m
    noise: float  # m
    lost: float  # the share of beams that hit something and yet give no range
    mixed: float  # the share of beams at an edge that give a range between the two surfaces
    too_near: float  # what it reports in each of these cases
    too_far: float
    no_reading: float

    @property
    def increment(self) -> float:
        return self.view / self.beams


SCANNERS = {
    # A low-cost spinning scanner whose driver keeps to REP 117.
    "all_round": ScannerModel(
        360, math.tau, 0.1, 0.1, 12.0, 0.01, 0.02, 0.05, -math.inf, math.inf, math.nan
    ),
    # As on Leigh's wheelchair, whose scans have 6% NaN, and 10% mixed pixels at edges.
    "wide": ScannerModel(
        768, math.radians(270), 0.03, 0.03, 11.0, 0.005, 0.06, 0.1, 0.0, math.inf, math.nan
    ),
    # As a YDLIDAR X4 in PouceHeure's scans, where 43% of beams are 0.0, open space included.
    "zeros": ScannerModel(720, math.tau, 0.0, 0.12, 10.0, 0.01, 0.25, 0.0, 0.0, 0.0, 0.0),
}
