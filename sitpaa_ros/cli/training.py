"""What the `sitpaa train` commands share."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from sitpaa_ros.cli.options import add_config, add_force, add_seeded_work
from sitpaa_ros.parallel import run_all

Made = TypeVar("Made")

_OWN_SHARE = 0.1  # of the training data, however short the user's recordings are
_MOST_REPEATS = 50


def add_mixed_training(parser: argparse.ArgumentParser) -> None:
    """For a model that learns from simulated people, recorded motion and the user's recordings."""
    parser.add_argument("--no-clips", action="store_true", help="do without the recorded motion")
    add_config(parser)
    add_seeded_work(parser)
    add_force(parser)


def simulated_people(
    simulate: Callable[[tuple[int, int]], Made], arguments: argparse.Namespace
) -> list[Made]:
    """Each person has a seed of their own, so the number of workers changes nothing."""
    seeds = [(arguments.seed, person) for person in range(arguments.people)]
    return run_all(simulate, seeds, "simulating", arguments.workers)


def own_repeats(own_size: int, simulated_size: int) -> int:
    """Return how many times the user's own examples are shown."""
    return min(max(round(_OWN_SHARE * simulated_size / own_size), 1), _MOST_REPEATS)
