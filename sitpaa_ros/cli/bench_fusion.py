"""`sitpaa bench fusion`."""

import argparse
from functools import partial

import numpy as np

from sitpaa_ros.bench.follow.contacts import Verdict
from sitpaa_ros.bench.follow.fusion import outcome
from sitpaa_ros.bench.follow.stops import SHORTEST_STOP
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_config, add_seeded_work, count
from sitpaa_ros.config import load_config
from sitpaa_ros.parallel import run_all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=count, default=1000, help="default: %(default)s")
    add_config(parser)
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    first, work = arguments.seed * 1_000_000, partial(outcome, load_config(arguments.config))
    runs = run_all(work, range(first, first + arguments.runs), "running", arguments.workers)
    delays = np.array([run.fall_to_zero for run in runs if run.fall_to_zero is not None])
    minutes, stops = (
        sum(run.clear_walking for run in runs) / 60,
        sum(run.needless_stops for run in runs),
    )
    falls, others = ([run.alarm for run in runs if run.fell is fell] for fell in (True, False))
    verdicts = [contact.verdict for run in runs for contact in run.contacts]
    rows: list[list[object]] = [
        *([f"Contacts: {kind.value}", verdicts.count(kind)] for kind in Verdict),
        ["Runs that follow a bystander", sum(run.followed_a_bystander for run in runs)],
        ["Falls that latch the alarm", f"{sum(falls)} of {len(falls)}"],
        ["Alarms in runs without a fall", f"{sum(others)} of {len(others)}"],
        [
            f"Needless stops of over {SHORTEST_STOP} s",
            f"{10 * stops / minutes:.1f} in 10 min ({stops} in {minutes:.0f})",
        ],
        ["Falls while the robot drives", len(delays)],
    ]
    if len(delays):
        spread = "median {:.2f} s, 95% {:.2f} s, worst {:.2f} s"
        rows.append(["Of those, at a zero command within 1 s", percent(np.mean(delays <= 1.0))])
        rows.append(
            ["From a fall's start to zero", spread.format(*np.percentile(delays, [50, 95, 100]))]
        )
    print(table(f"{len(runs)} closed-loop runs in pure simulation", ["Measure", "Result"], rows))
