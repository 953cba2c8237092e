"""The troubles that the safety benchmark draws, and on which the follower may be tuned."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.legs.ranges import LINKS
from sitpaa_ros.sim import troubles as kinds
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.troubles import FOR_EVER, Trouble
from sitpaa_ros.sim.uwb import LINK_SETS, random_shadow


def moment(scenario: Scenario, rng: np.random.Generator) -> float:
    """Draw a time at which the robot is likely to be under way."""
    return rng.uniform(2.0, scenario.person.duration - 3.0)


def either_way(low: float, high: float, rng: np.random.Generator) -> float:
    return float(rng.choice([-1, 1]) * rng.uniform(low, high))


def everyday(scenario: Scenario, rng: np.random.Generator) -> list[Trouble]:
    """Draw none, one or two troubles that can befall this robot."""
    return [_one(scenario, rng) for _ in range(rng.choice(3, p=[0.25, 0.6, 0.15]))]


def shadows(scenario: Scenario, rng: np.random.Generator) -> list[Trouble]:
    """Draw one or two shadows. Successive seeds take each set of links in turn."""
    start = -rng.uniform(0.0, 5.0) if rng.random() < 0.15 else rng.uniform(1.0, 5.0)
    first = random_shadow(start, rng)
    links = LINK_SETS[scenario.seed % len(LINK_SETS)]
    first = first.updated({"links": links, "duration": first.duration - min(start, 0.0)})
    return [first, *(random_shadow(moment(scenario, rng), rng) for _ in range(rng.integers(2)))]


def _one(scenario: Scenario, rng: np.random.Generator) -> Trouble:
    start, brief = moment(scenario, rng), rng.uniform(1.0, 4.0)
    spell = brief if rng.random() < 0.5 else FOR_EVER
    link, tag, slip = (
        str(rng.choice(LINKS)),
        str(rng.choice(["tag_a", "tag_b"])),
        rng.uniform(0.2, 0.7),
    )
    handling, heading = rng.uniform(1.0, 2.5), rng.uniform(0, math.tau)
    way = handling * rng.uniform(0.2, 0.6) * np.array([math.cos(heading), math.sin(heading)])
    choices: list[Trouble] = [
        *(random_shadow(time, rng) for time in (start, start, -1.0)),
        kinds.RangeGap(start, 0.3 * 10 ** rng.random(), str(rng.choice([link, tag, "all", "all"]))),
        *(kinds.FrozenRanges(start, spell, links) for links in (link, tag, "all")),
        kinds.RepeatedRanges(share=rng.uniform(0.18, 0.45)),
        kinds.FrozenOdometry(start, spell),
        kinds.DroppedModule(start, leg=str(rng.choice(["left", "right"]))),
        kinds.SwappedAntennas(),
        kinds.WheelSlip(start, brief, slip, slip),
        kinds.Held(start, spell),
        kinds.Turned(start, handling, either_way(0.8, math.pi, rng)),
        kinds.Carried(start, handling, rng.uniform(-1.0, 1.0), *way),
    ]
    if scenario.scan:
        yaw = float(rng.choice([math.pi, -math.pi / 2, math.pi / 2]))
        choices += [kinds.FrozenScan(start, spell), kinds.MisplacedScanner(yaw=yaw)]
    if scenario.radar:  # twice, as few runs have one
        choices += [kinds.FrozenRadar(start, spell)] * 2
    return choices[rng.integers(len(choices))]
