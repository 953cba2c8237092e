"""`sitpaa calibrate acoustic`."""

import argparse
from pathlib import Path

from sitpaa_ros.cli import live_acoustic as live
from sitpaa_ros.cli.options import add_force
from sitpaa_ros.recordings.acoustic_samples import write_samples
from sitpaa_ros.recordings.files import refuse_existing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("empty_scene.npz"), help="default: %(default)s"
    )
    live.add_leaving_time(parser)
    live.add_device_options(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    refuse_existing(arguments.out, force=arguments.force)
    with live.recorder(live.settings_of(arguments)) as recorder:
        write_samples(arguments.out, [recorder.empty_scene(arguments.wait)])
    live.say_saved(arguments.out, "empty_scene")
