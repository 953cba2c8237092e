"""`sitpaa simulate`."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

from sitpaa_ros.bench.follow.arrival import arrival, arrival_in
from sitpaa_ros.bench.follow.metrics import measure
from sitpaa_ros.cli.options import add_config, add_scenario, count, seed
from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.parallel import run_all
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.recordings.labels import Interval, write_labels
from sitpaa_ros.recordings.ranges_csv import Row, write_rows
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.bag import BagTap
from sitpaa_ros.sim.encounters import STATE_OF_LABEL
from sitpaa_ros.sim.picture import draw_run
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import simulated_robot
from sitpaa_ros.sim.world import STEP, World


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scenario(parser, default="errand")
    add_config(parser)
    parser.add_argument("--seed", type=seed, help="in place of the scenario's own")
    parser.add_argument(
        "--seeds", type=count, default=1, metavar="N", help="run it with N seeds, from --seed on"
    )
    parser.add_argument("--workers", type=count, help="processes; default: one per core")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a new folder for a bag, CSV files and a picture"
    )


def run(arguments: argparse.Namespace) -> None:
    config, name, out = (
        simulated_robot(load_config(arguments.config)),
        arguments.scenario,
        arguments.out,
    )
    scenario = load_scenario(name, arguments.seed)
    if arguments.seeds > 1:
        if out:
            raise InputError("--out saves one run: choose it with --seed, and leave out --seeds")
        seeds = range(scenario.seed, scenario.seed + arguments.seeds)
        ends = run_all(partial(arrival_in, config, name), seeds, name, arguments.workers)
        print(*(f"Seed {number}: {end}" for number, end in zip(seeds, ends, strict=True)), sep="\n")
        print(f"{sum(end.succeeded for end in ends)} of {len(ends)} arrived and touched nothing.")
        return
    world = World(scenario, config)
    if out is None:
        log = closed_loop.run(world, config)
    elif out.exists() and any(out.iterdir()):
        raise InputError(f"{out}: not empty; name a new folder")
    else:
        with closing(BagWriter(out / "bag")) as bag:
            log = closed_loop.run(world, config, tap=BagTap(bag))
        save_config(config, out / "sitpaa.yaml")
        _save(world, log, out)
        print(f"Wrote bag, ranges.csv, labels.csv, sitpaa.yaml and run.png to {out}.")
    travel = measure(world, config.follower.desired_distance).travel
    print(f"In {world.t:.0f} s the robot drove {travel:.1f} m. {arrival(world, log, config)}")


def _save(world: World, log: closed_loop.Log, out: Path) -> None:
    labels, times = world.tracks()[0].labels, [ranges.t for ranges in log.ranges]
    truth = [STATE_OF_LABEL.get(str(labels[round(t / STEP)]), LegState.UNKNOWN) for t in times]
    write_rows(out / "ranges.csv", map(Row, log.ranges, log.odometry, truth))
    write_labels(out / "labels.csv", _intervals(labels))
    decided = {
        "legs": [(seen.t, LegState(seen.state).name.lower()) for seen in log.people],
        "follower": [(t, c.mode.name.lower()) for t, c in zip(times, log.commands, strict=False)],
    }
    draw_run(world, decided, out / "run.png")


def _intervals(labels: Array) -> Iterator[Interval]:
    for label, same in groupby(enumerate(labels), key=lambda item: item[1]):
        steps = [step for step, _ in same]
        start, end = (round(step * STEP, 3) for step in (steps[0], steps[-1] + 1))
        yield Interval(start, end, label)
