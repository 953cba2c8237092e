"""The CPU time of a step with a 720-beam scan, on a simulated walk through a furnished room."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from sitpaa_ros.bench.follow.stories import Case, Sensors, steady_walk
from sitpaa_ros.bench.tracking.plain import PlainLegTracker
from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Array, Odometry, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.models.stack import load_stack
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.world import World
from sitpaa_ros.tracking.scan import Scan


class Walk:
    """The inputs of one closed-loop run."""

    def __init__(self, seed: int) -> None:
        self.scans: list[Scan] = []
        scenario = replace(steady_walk(Case(seed, Sensors.SCAN)), scanner="zeros")
        self.log = closed_loop.run(World(scenario, Config()), Config(), tap=self)

    def scan(self, scan: Scan) -> None:
        self.scans.append(scan)

    def odometry(self, t: float, pose: Pose, v: float, w: float) -> None:
        """The log has it."""

    def ranges(self, ranges: Ranges) -> None:
        """The log has them."""

    def points(self, t: float, points: Array) -> None:
        """It has no radar."""


def step_times(walk: Walk) -> Iterator[tuple[str, float]]:
    """Yield the seconds that one step of each tracker takes."""
    tracker, rounds = load_stack(Config()).tracker, len(walk.scans)

    def ours(number: int, *, with_scan: bool) -> None:
        ranges = walk.log.ranges[number]
        tracker.add_odometry(Odometry(ranges.t, walk.log.odometry[number]))
        if with_scan:
            tracker.add_scan(walk.scans[number])
        tracker.add_ranges(ranges)

    def timed(step: Callable[[int], object]) -> float:
        tracker.reset()
        start = time.process_time()
        for number in range(rounds):
            step(number)
        return (time.process_time() - start) / rounds

    plain = PlainLegTracker(0.0, walk.log.people[0].position)
    yield "the tracker, with ranges and a scan", timed(lambda n: ours(n, with_scan=True))
    yield "the tracker, with ranges alone", timed(lambda n: ours(n, with_scan=False))
    yield "a plain leg tracker, with the scan", timed(lambda n: plain.step(walk.scans[n]))
