"""Suspected falls on a robot, where UWB and a scan also watch the wearer's legs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from sitpaa_ros.config import Config
from sitpaa_ros.geometry import ORIGIN
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.sim.flesh import GIRTHS
from sitpaa_ros.sim.laser import Laser
from sitpaa_ros.sim.obstruction import Obstruction
from sitpaa_ros.sim.radar.scenes import Shot
from sitpaa_ros.sim.ranging import Ranging
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.uwb import ERROR_LEVELS
from sitpaa_ros.tracking.scan import Scan


def legs_seen(
    shots: Sequence[Shot], rng: np.random.Generator
) -> Iterator[tuple[Ranges, Scan] | None]:
    """Yield a round of ranges and a scan for every other shot, which makes 9 Hz."""
    room, girths = Room.of(np.empty((0, 4)), ()), rng.uniform(*GIRTHS, 1)
    obstruction, robot = Obstruction(room, girths, rng), Robot.of(Config())
    ranging = Ranging(ERROR_LEVELS["typical"], obstruction, (), shots[-1].t, rng)
    laser = Laser(SCANNERS["all_round"], ORIGIN, room, (), rng, ["none"])
    for number, (t, _, pose, joints, _) in enumerate(shots):
        if number % 2:
            yield None
        else:
            metres = ranging.measure(t, t, robot.antennas(pose), joints[None])
            yield Ranges.of(t, metres), laser.scan(t, t, pose, joints[None], girths)
