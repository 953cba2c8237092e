"""`sitpaa bench crowds`."""

import argparse
from collections.abc import Sequence
from functools import partial

import numpy as np

from sitpaa_ros.bench.crowds.followers import FOLLOWERS, compare
from sitpaa_ros.bench.crowds.scenes import SCENES
from sitpaa_ros.bench.crowds.trial import Case, Ending, Outcome
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_seeded_work, count
from sitpaa_ros.parallel import run_all

Results = dict[str, Sequence[Outcome]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=count, default=25, help="of each scene; default: 25")
    add_seeded_work(parser)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=FOLLOWERS,
        default=FOLLOWERS,
        metavar="FOLLOWER",
        help=f"some of {', '.join(FOLLOWERS)}; default: all",
    )


def run(arguments: argparse.Namespace) -> None:
    names = [name for name in FOLLOWERS if name in arguments.only]
    cases = [Case(scene, arguments.seed, run) for scene in SCENES for run in range(arguments.runs)]
    outcomes = run_all(partial(compare, names), cases, "crowds", arguments.workers)
    results: Results = dict(zip(names, zip(*outcomes, strict=True), strict=True))
    print(_success(results, arguments.runs), _failures(results), _manner(results), sep="\n")
    print(_cpu(results))


def _success(results: Results, runs: int) -> str:
    rows = []
    for name, outcomes in results.items():
        succeeded = np.reshape([one.ending is Ending.SUCCESS for one in outcomes], (-1, runs))
        rows.append([name, *map(percent, succeeded.mean(axis=1)), percent(succeeded.mean())])
    title = f"Success in look-alikes of Follow-Bench's scenes; runs of each: {runs}"
    return table(title, ["Follower", *map(str.capitalize, SCENES), "All"], rows)


def _failures(results: Results) -> str:
    causes = {
        "Contact with a bystander": (Ending.CONTACT, "bystander"),
        "With the leader": (Ending.CONTACT, "leader"),
        "With a wall": (Ending.CONTACT, "wall"),
        "Lost sight": (Ending.LOST_SIGHT, None),
        "Left behind": (Ending.LEFT_BEHIND, None),
    }
    rows = []
    for name, outcomes in results.items():
        ends = [(one.ending, one.touched) for one in outcomes]
        counts = [ends.count(cause) for cause in causes.values()]
        rows.append([name, f"{sum(counts)} of {len(ends)}", *counts])
    return table("Failures, by their first cause", ["Follower", "Failures", *causes], rows)


def _manner(results: Results) -> str:
    rows = []
    for name, outcomes in results.items():
        gaps = [one.gap for one in outcomes if one.ending is not Ending.CONTACT]
        cells = [f"{size(gaps):.2f} m" if gaps else "-" for size in (np.median, np.max)]
        rows.append([name, *cells, f"{np.mean([one.jerk for one in outcomes]):.1f} m/s^3"])
    title = "The final gap between centres in runs without contact, and jerk in all runs"
    return table(title, ["Follower", "Median gap", "Largest gap", "Jerk"], rows)


def _cpu(results: Results) -> str:
    times = {name: np.concatenate([one.cpu for one in runs]) for name, runs in results.items()}
    rows = [
        [
            name,
            len(cpu),
            f"{1000 * cpu.mean():.2f} ms",
            f"{1000 * np.percentile(cpu, 99):.2f} ms",
            f"{cpu.mean() / times['mppi'].mean():.2f}" if "mppi" in times else "-",
        ]
        for name, cpu in times.items()
        if len(cpu)
    ]
    header = ["Follower", "Steps", "Mean", "99th percentile", "Mean over MPPI's"]
    return table("CPU time of a planning step", header, rows)
