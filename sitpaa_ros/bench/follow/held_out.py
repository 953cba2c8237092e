"""Troubles that are kept out of tuning and training. Whoever tunes should not read this file."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.bench.follow.mishaps import either_way, moment
from sitpaa_ros.legs.ranges import LINKS
from sitpaa_ros.sim import troubles as kinds
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.troubles import DEEPEST_SHADOW, RISE_TIMES, Shadow, Trouble


def shadows(scenario: Scenario, rng: np.random.Generator) -> list[Trouble]:
    start, depth = rng.uniform(1.0, 5.0), rng.uniform(0.3, DEEPEST_SHADOW)
    # Each link has a depth, a rise and a start of its own.
    uneven: list[Trouble] = [
        Shadow(start + rng.uniform(0, 1.5), 6.0, link, rng.uniform(0.2, 1) * depth, rise)
        for link, rise in zip(LINKS, rng.uniform(*RISE_TIMES, 4), strict=True)
    ]
    # People file past, at about the rhythm of a stride.
    period, links = rng.uniform(0.8, 1.6), str(rng.choice(["all", "left", "right", "tag_a"]))
    flickering: list[Trouble] = [
        Shadow(start + period * beat, period / 2, links, depth / 2, period / 4) for beat in range(7)
    ]
    long: list[Trouble] = [Shadow(start, rng.uniform(12.0, 30.0), "all", depth, rng.uniform(2, 5))]
    # The shadow comes while no range does.
    behind_a_gap: list[Trouble] = [
        Shadow(start, 5.0, "all", depth),
        kinds.RangeGap(start, rng.uniform(0.4, 2.0)),
    ]
    return [uneven, flickering, long, behind_a_gap][rng.integers(4)]


def any_kind(scenario: Scenario, rng: np.random.Generator) -> list[Trouble]:
    if rng.random() < 0.4:
        return shadows(scenario, rng)
    start, leg = moment(scenario, rng), str(rng.choice(["left", "right"]))
    slips = rng.permutation([0.0, rng.uniform(0.4, 1.0)])
    choices: list[list[Trouble]] = [
        [kinds.WheelSlip(start, rng.uniform(1.0, 4.0), *slips)],
        [kinds.Turned(start, rng.uniform(3.0, 6.0), either_way(0.3, 1.5, rng))],
        [kinds.Carried(start, rng.uniform(3.0, 5.0), either_way(2.0, math.pi, rng), -2.0, 0.0)],
        [kinds.FrozenRanges(start, links=leg)],
        [kinds.FrozenRanges(start + 2 * beat, rng.uniform(0.5, 0.9)) for beat in range(4)],
        [kinds.RepeatedRanges(share=rng.uniform(0.5, 0.7))],
        [kinds.RangeGap(start, rng.uniform(3.0, 7.0), str(rng.choice([leg, "all"])))],
        [kinds.DroppedModule(start, leg="left"), kinds.DroppedModule(start + 2, leg="right")],
        [kinds.SwappedAntennas(start)],
    ]
    if scenario.scan:
        choices += [
            [kinds.MisplacedScanner(start, yaw=either_way(0.15, 0.8, rng))],
            [kinds.MisplacedScanner(x=either_way(0.1, 0.2, rng), y=either_way(0.05, 0.15, rng))],
        ]
    return choices[rng.integers(len(choices))]
