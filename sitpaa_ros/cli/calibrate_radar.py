"""`sitpaa calibrate radar`."""

import argparse
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_force, count
from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.devices.radar.board import Board
from sitpaa_ros.errors import InputError
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.calibration import USUAL_STATURE
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.teaching import Lesson, Take, teach
from sitpaa_ros.recordings.files import refuse_existing
from sitpaa_ros.recordings.labels import MEANINGS, interval_at, read_labels
from sitpaa_ros.recordings.radar import read_frames, timed

_PATIENCE = 10.0  # s for the board to start
_GETTING_THERE = 0.5  # of a take's time, before it
_GUIDE = {
    Posture.STANDING: "Walk towards the radar and away again, alone",
    Posture.SITTING: "Sit on a chair in view, and move your arms a little",
    Posture.LYING: "If you safely can, lie on the floor in view, and move your arms a little",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "takes",
        nargs="*",
        type=Path,
        metavar="TAKE",
        help="a capture or .npz of one person, beside a .csv of start_s, end_s and label, or else "
        "a walk; without any, it guides a walk, a sit and a lie now",
    )
    parser.add_argument(
        "--stature", type=float, default=USUAL_STATURE, help="the person's; default: %(default)s m"
    )
    parser.add_argument("--tilt", type=float, help="in rad, downwards, if you have measured it")
    parser.add_argument(
        "--seconds", type=count, default=30, help="of each live take; default: %(default)s"
    )
    parser.add_argument("--out", type=Path, metavar="YAML", help="write the whole configuration")
    add_force(parser)
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config)
    settings = config.radar_bridge
    if not 1.0 <= arguments.stature <= 2.3:
        raise InputError(f"--stature must be from 1 to 2.3 m, not {arguments.stature:g}")
    if arguments.tilt is not None:
        settings.declarations()["tilt"].checked("--tilt", arguments.tilt)
    if arguments.out:
        refuse_existing(arguments.out, force=arguments.force)

    def learn(takes: list[Take]) -> Lesson:
        return teach(takes, settings, arguments.stature, arguments.tilt)

    takes = [_read(path, settings) for path in arguments.takes]
    takes = takes or list(_guided(settings, arguments.seconds))
    try:
        lesson = learn(takes) if arguments.takes else _from_what_was_shown(takes, learn)
    except InputError as error:
        source = ", ".join(map(str, arguments.takes)) or settings.data_port
        raise InputError(f"{source}: {error}") from error
    taught = lesson.applied(settings)
    print(*_described(lesson, taught), sep="\n")
    if arguments.out:
        save_config(replace(config, radar_bridge=taught), arguments.out)
        print(f"# Wrote {arguments.out}.")


def _from_what_was_shown(takes: list[Take], learn: Callable[[list[Take]], Lesson]) -> Lesson:
    """Not everyone can lie down on the floor, and their walk is not to be lost for that."""
    try:
        return learn(takes)
    except InputError as error:
        print(f"Using the walk alone, as {error}.", file=sys.stderr)
        return learn(takes[:1])


def _described(lesson: Lesson, taught: RadarBridgeSettings) -> Iterator[str]:
    mount, degrees = lesson.mount, f"{math.degrees(taught.tilt):.0f} degrees"
    yield f"# From {mount.sightings} sightings of an upright person."
    yield "/**/radar_bridge:\n  ros__parameters:"
    yield f"    height: {taught.height:.2f}  # give or take {mount.height_doubt:.2f} m"
    if mount.tilt_doubt == math.inf:
        degrees += ", as it was set: without a walk, this holds only at the takes' distance"
    elif mount.tilt_doubt:
        degrees += f", give or take {math.degrees(mount.tilt_doubt):.0f}"
    yield f"    tilt: {taught.tilt:.3f}  # {degrees}"
    if taught.posture_heights:
        yield f"    posture_heights: {list(taught.posture_heights)}  # lying, sitting, standing"
    else:
        missing = " or ".join(posture.name.lower() for posture in lesson.missing)
        yield f"# It saw nobody stir while {missing}. Show it that too, for surer postures."


def _read(path: Path, settings: RadarBridgeSettings) -> Take:
    frames, labels = list(read_frames(path, settings.frame_period)), path.with_suffix(".csv")
    if not labels.exists():
        return Take.of(frames, Posture.STANDING)
    intervals = read_labels(labels)

    def posture_at(t: float) -> Posture:
        interval = interval_at(intervals, t)
        name = MEANINGS[interval.label][1] if interval else None
        return Posture[name.upper()] if name else Posture.UNKNOWN

    return Take(frames, posture_at)


def _guided(settings: RadarBridgeSettings, seconds: int) -> Iterator[Take]:
    if not settings.data_port:
        raise InputError("name a recording, or a --config with radar_bridge's data_port")
    frames: list[Frame] = []
    with closing(Board(settings, frames.extend)) as board:
        started = time.monotonic()
        for posture, words in _GUIDE.items():
            lead = _GETTING_THERE * seconds * (posture is not Posture.STANDING)
            print(f"\a{words}, for {lead + seconds:.0f} s.", file=sys.stderr)
            first = len(frames) + round(lead / settings.frame_period)
            while (len(frames) - first) * settings.frame_period < seconds:
                time.sleep(0.2)
                if time.monotonic() - started > _PATIENCE and (fault := board.fault()):
                    raise InputError(fault)
            yield Take.of(list(timed(frames[first:], settings.frame_period)), posture)
    print("\aDone.", file=sys.stderr)
