"""`sitpaa calibrate radar`."""

import argparse
import math
import sys
import time
from pathlib import Path

from sitpaa_ros.cli.options import add_config, count
from sitpaa_ros.config import load_config
from sitpaa_ros.devices.radar.board import Board
from sitpaa_ros.errors import InputError
from sitpaa_ros.radar.calibration import USUAL_STATURE, calibrate
from sitpaa_ros.radar.frame import Frame, Stamped
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.recordings.radar import read_frames, timed

_PATIENCE = 10.0  # s for the board to start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recording",
        nargs="?",
        type=Path,
        help="a capture or .npz of one person walking to and fro; without one, walk now",
    )
    parser.add_argument(
        "--stature", type=float, default=USUAL_STATURE, help="the walker's; default: %(default)s m"
    )
    parser.add_argument("--tilt", type=float, help="in rad, downwards, if you have measured it")
    parser.add_argument(
        "--seconds", type=count, default=30, help="of walking; default: %(default)s"
    )
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = load_config(arguments.config).radar_bridge
    if not 1.0 <= arguments.stature <= 2.3:
        raise InputError(f"--stature must be from 1 to 2.3 m, not {arguments.stature:g}")
    if arguments.tilt is not None:
        settings.declarations()["tilt"].checked("--tilt", arguments.tilt)
    if arguments.recording:
        frames = list(read_frames(arguments.recording, settings.frame_period))
    else:
        frames = _record(settings, arguments.seconds)
    try:
        found = calibrate(frames, arguments.stature, arguments.tilt)
    except InputError as error:
        raise InputError(f"{arguments.recording or settings.data_port}: {error}") from error
    print(f"# From {found.sightings} sightings, whose heights scatter by {found.scatter:.2f} m.")
    print("/**/radar_bridge:\n  ros__parameters:")
    print(f"    height: {found.height:.2f}")
    print(f"    tilt: {found.tilt:.3f}  # {math.degrees(found.tilt):.0f} degrees")


def _record(settings: RadarBridgeSettings, seconds: int) -> list[Stamped]:
    if not settings.data_port:
        raise InputError("name a recording, or a --config with radar_bridge's data_port")
    frames: list[Frame] = []
    board, started = Board(settings, frames.extend), time.monotonic()
    print(f"Walk towards the radar and away again, alone, for {seconds} s.", file=sys.stderr)
    try:
        while len(frames) * settings.frame_period < seconds:
            time.sleep(0.5)
            if time.monotonic() - started > _PATIENCE and (fault := board.fault()):
                raise InputError(fault)
    finally:
        board.close()
    return list(timed(frames, settings.frame_period))
