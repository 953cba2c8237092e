"""`sitpaa bench homes`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from sitpaa_ros.bench.follow.arrival import Arrival, arrival, follow_home
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_config, add_seeded_work, count
from sitpaa_ros.config import Config, load_config
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.parallel import run_all
from sitpaa_ros.sim.scenario import generated_home
from sitpaa_ros.sim.wiring import simulated_robot

_STYLES = "flat", "flat", "care_home"
_SHORT_WAIT = 3.0  # s
_HEADER = [
    *("Scanner", "Homes", "Arrived, touching nothing", "Touched something", "Failed and said why"),
    *("Turn-backs", f"Waits under {_SHORT_WAIT:g} s", "Strayed beyond stray_distance"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--homes", type=count, default=1000, help="default: %(default)s")
    add_config(parser)
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    config, first = simulated_robot(load_config(arguments.config)), arguments.seed * 1_000_000
    seeds = range(first, first + arguments.homes)
    results = run_all(partial(_visit, config), seeds, "homes", arguments.workers)
    for seed, (_, end) in zip(seeds, results, strict=True):
        if not end.succeeded:
            print(f"{_style(seed)} --seed {seed}: {end}")
    groups = {name: [end for one, end in results if one == name] for name, _ in results}
    groups = dict(sorted(groups.items())) | {"all": [end for _, end in results]}
    rows = [[name, *_scores(ends, config)] for name, ends in groups.items()]
    print(table("\nGenerated homes, in pure simulation", _HEADER, rows))
    reasons = Counter(end.reason.code for end in groups["all"] if not end.arrived)
    print(
        table(
            "The last reason of those that did not arrive",
            ["Reason", "Homes"],
            [*map(list, reasons.most_common())],
        )
    )


def _style(seed: int) -> str:
    return _STYLES[seed % len(_STYLES)]


def _visit(config: Config, seed: int) -> tuple[str, Arrival]:
    scenario = generated_home(_style(seed), seed)
    return scenario.scanner, arrival(*follow_home(scenario, config), config)


def _scores(ends: Sequence[Arrival], config: Config) -> list[object]:
    stranded = [end.reason for end in ends if not end.arrived]
    # A turn-back counts where the robot was in the way: it moved aside, or somebody waited.
    waits = [max(end.waits, default=0.0) for end in ends if end.gave_way or end.waits]
    return [
        len(ends),
        percent(np.mean([end.succeeded for end in ends])),
        sum(bool(end.touched) for end in ends),
        f"{sum(map(_says_why, stranded))} of {len(stranded)}",
        len(waits),
        percent(np.mean(np.less(waits, _SHORT_WAIT))) if waits else "-",
        percent(np.mean([end.strayed > config.follower.stray_distance for end in ends])),
    ]


def _says_why(reason: Reason) -> bool:
    return reason in (Reason.BLOCKED, Reason.LEFT_BEHIND) or reason.is_a_defect
