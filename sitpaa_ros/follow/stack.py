"""The whole graph in one object, for whatever runs it without ROS.

Each node hosts one of its parts, and the topics between the nodes are the calls made here.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from sitpaa_ros.follow.follower import TICK, Follower
from sitpaa_ros.geometry import Odometry
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting
from sitpaa_ros.tracking.tracker import FRESH_START_GAP, Tracker

if TYPE_CHECKING:  # the radar's loops are slow to load, and most recordings have no radar
    from sitpaa_ros.radar.bridge import Bridge
    from sitpaa_ros.radar.frame import Frame
    from sitpaa_ros.radar.monitor import Person, PostureMonitor
    from sitpaa_ros.radar.spot import Scene

_AT_ONCE = 1e-4  # s; a tick that falls on an input adds nothing, and rounding could reorder them


class Radar(NamedTuple):
    bridge: Bridge
    monitor: PostureMonitor


class Stack:
    """Call `advance` with the time at which each input arrives, and then give it that input."""

    def __init__(self, tracker: Tracker, follower: Follower, radar: Radar | None) -> None:
        self.tracker, self.follower, self.radar = tracker, follower, radar
        self.now = math.nan

    def advance(self, now: float) -> None:
        """Run the ticks that are due, as the follower's timer would."""
        if now < self.now:  # the nodes hear of this as a jump of their clock
            for part in self.tracker, *(self.radar or ()):
                part.reset()
        elif now > self.now:
            last = min(now, self.now + FRESH_START_GAP)
            for tick in range(math.floor(self.now / TICK), math.ceil(last / TICK) + 1):
                if self.now + _AT_ONCE < tick * TICK < last - _AT_ONCE:
                    self.follower.tick(tick * TICK)
            if now - self.now > FRESH_START_GAP:
                self.follower.forget()
        self.now = now

    def add_odometry(self, odometry: Odometry) -> None:
        self.tracker.add_odometry(odometry)
        self.follower.add_odometry(self.now, odometry)
        if self.radar:
            self.radar.bridge.add_odometry(odometry)

    def add_ranges(self, ranges: Ranges, frame: str = "uwb") -> People:
        people = self.tracker.add_ranges(ranges, frame)
        self.follower.add_people(self.now, people)
        return people

    def add_scan(self, scan: Scan) -> None:
        self.tracker.add_scan(scan)
        self.follower.add_scan(self.now, scan)

    def acknowledge_fall(self) -> None:
        self.follower.alarm.acknowledge()
        if self.radar:
            self.radar.monitor.acknowledge()

    def add_frame(self, t: float, frame: Frame) -> tuple[Scene, list[Person]]:
        assert self.radar
        scene = self.radar.bridge.step(t, frame)
        return scene, self.add_scene(scene, self.radar.bridge.fixed_frame)

    def add_scene(self, scene: Scene, frame: str) -> list[Person]:
        assert self.radar
        people = self.radar.monitor.step(scene)
        report = RadarReport(scene.t, list(map(Sighting.of, people)), frame, scene.fault)
        self.tracker.add_radar(report)
        self.follower.add_radar(self.now, report)
        return people
