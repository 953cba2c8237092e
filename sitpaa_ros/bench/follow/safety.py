"""One closed-loop run, scored from its commands and from what really happened."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sitpaa_ros.bench.follow.contacts import Contact, contacts
from sitpaa_ros.bench.follow.metrics import true_gaps
from sitpaa_ros.bench.follow.stops import needless_stops
from sitpaa_ros.bench.follow.stories import Case
from sitpaa_ros.config import Config
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.troubles import Handled, RepeatedRanges, Shadow, Trouble
from sitpaa_ros.sim.world import STEP, World

# The default gap, 1.2 m with a scan and about 2.2 m without, and a step more.
_ARRIVED_WITH_A_SCAN, _ARRIVED_WITHOUT = 1.7, 2.6  # m


class Score(NamedTuple):
    contacts: list[Contact]
    bump: float | None  # s; when it first drove into a wall or furniture
    walking_gap: float  # m, the median while the person walks; NaN if they never do
    walking_time: float  # s
    final_gap: float  # m
    arrived: bool
    excused: bool  # a fall, handling or a lasting fault rightly stops it
    first_motion: float | None  # s; when it first commanded anything but zero
    stops: list[float]  # s; when each needless one began
    troubles: tuple[Trouble, ...]


def trial(story: Callable[[Case], Scenario], config: Config, case: Case) -> Score:
    world = World(story(case), config)
    return score(world, closed_loop.run(world, config))


def score(world: World, log: closed_loop.Log) -> Score:
    scenario, tracks = world.scenario, world.tracks()
    gaps, walking = true_gaps(world, tracks[0]), tracks[0].labels == "walking"
    speeds = np.array([command.v for command in log.sent])
    stopping = (one for one in scenario.troubles if _stops_it(one, world.story_time))
    return Score(
        contacts(world, tracks),
        _first(world.history.blocked),
        float(np.median(gaps[walking])) if walking.any() else np.nan,
        float(walking.sum() * STEP),
        float(gaps[-1]),
        bool(gaps[-1] < (_ARRIVED_WITH_A_SCAN if scenario.scan else _ARRIVED_WITHOUT)),
        bool((tracks[0].labels == "fall").any()) or any(stopping),
        _first([bool(command.v or command.w) for command in log.sent]),
        needless_stops(speeds, gaps, walking),
        tuple(scenario.troubles),
    )


def _first(flags: list[bool]) -> float | None:
    return flags.index(True) * STEP if True in flags else None


def _stops_it(trouble: Trouble, end: float) -> bool:
    lasting = trouble.end >= end and not isinstance(trouble, Shadow | RepeatedRanges)
    return lasting or isinstance(trouble, Handled)
