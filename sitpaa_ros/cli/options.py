"""Options that several commands share."""

import argparse
from pathlib import Path


def count(text: str) -> int:
    """An argument type: a whole number of 1 or more."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def seed(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="YAML", help="the nodes' parameter file")


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that exist")


def add_seeded_work(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=seed, default=0)
    parser.add_argument("--workers", type=count, help="processes; default: one per core")


def add_plots(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("out/bench"),
        help="its plots are replaced; default: %(default)s",
    )


def add_scenario(parser: argparse.ArgumentParser, default: str = "story") -> None:
    parser.add_argument(
        "scenario",
        nargs="?",
        default=default,
        help="story, errand, door, flat, care_home, a YAML file, a Nav2 map, or a recorded clip "
        "(.npz); default: %(default)s",
    )
