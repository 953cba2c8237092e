"""`sitpaa bench radar`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from sitpaa_ros.bench.radar import (
    moving,
    real,
    realism,
    recorded,
    speed,
    taught,
    upright,
    witnesses,
)
from sitpaa_ros.cli.options import add_seeded_work, count
from sitpaa_ros.errors import InputError
from sitpaa_ros.models.radar import load_monitor
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.recordings.files import data_folder
from sitpaa_ros.recordings.mocap import list_clips
from sitpaa_ros.settings import refuse_unknown


def _posture(arguments: argparse.Namespace) -> str:
    methods = {"default": RadarPostureSettings(), "paper": RadarPostureSettings(method="paper")}
    for path in arguments.network:
        methods[path.stem] = RadarPostureSettings(method="paper", posture_model=str(path))
        load_monitor(methods[path.stem])  # refuses a bad file before the long work
    clips = list_clips(data_folder("mocap"))
    return recorded.report(clips, methods, arguments.seed, arguments.workers)


def _witnesses(arguments: argparse.Namespace) -> str:
    return witnesses.report(list_clips(data_folder("mocap")), arguments.seed, arguments.workers)


def _paper(arguments: argparse.Namespace) -> str:
    from sitpaa_ros.bench.radar import paper  # needs torch

    clips = list_clips(data_folder("mocap"))
    return paper.report(
        clips, arguments.people, arguments.epochs, arguments.seed, arguments.workers
    )


_PARTS: dict[str, Callable[[argparse.Namespace], str]] = {
    "decoding": lambda _: speed.decoding_report(data_folder("radar-captures")),
    "cpu": lambda _: speed.posture_report(data_folder("radar-captures")),
    "realism": lambda _: realism.report(data_folder("radar-captures")),
    "tracks": lambda _: real.track_report(data_folder("radar")),
    "clouds": lambda _: real.cloud_report(data_folder("radar")),
    "upright": lambda _: upright.report(data_folder("radar")),
    "taught": lambda _: taught.report(data_folder("radar")),
    "moving": lambda _: moving.report(data_folder("radar-moving")),
    "posture": _posture,
    "witnesses": _witnesses,
    "paper": _paper,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(_PARTS)}; default: all")
    parser.add_argument(
        "--network",
        action="append",
        default=[],
        type=Path,
        help="for posture: also score this one of the paper's networks; may be repeated",
    )
    parser.add_argument("--people", type=count, default=10, help="for paper; default: %(default)s")
    parser.add_argument("--epochs", type=count, default=10, help="for paper; default: %(default)s")
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    refuse_unknown("part", arguments.parts, _PARTS)
    if arguments.people < 2:
        raise InputError("--people must be 2 or more, so that one can be left out")
    for part in arguments.parts or _PARTS:
        print(_PARTS[part](arguments), flush=True)
