"""`sitpaa calibrate uwb`."""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_force, count
from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.devices.uwb.driver import UwbDriver
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.calibration import calibrate, contrast
from sitpaa_ros.legs.ranges import LINKS, Ranges
from sitpaa_ros.recordings.files import refuse_existing
from sitpaa_ros.recordings.ranges_csv import read_rows

_OFFSETS = [f"offset_{link}" for link in LINKS]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Put both leg modules side by side on the spot, as high as the antennas."
    parser.add_argument("recording", nargs="?", type=Path, help="a ranges CSV; default: live")
    add_config(parser)
    parser.add_argument(
        "--at",
        nargs=2,
        type=float,
        default=[1.0, 1.0],
        metavar=("AHEAD", "LEFT"),
        help="the spot, in metres from the antennas' midpoint; default: 1 1",
    )
    parser.add_argument("--seconds", type=count, default=15, help="default: %(default)s")
    parser.add_argument("--out", type=Path, metavar="YAML", help="write the whole configuration")
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    config, spot = load_config(arguments.config), (arguments.at[0], arguments.at[1])
    if arguments.out:
        refuse_existing(arguments.out, force=arguments.force)
    raw = config.uwb_ranging.updated(dict.fromkeys(_OFFSETS, 0.0))
    contrast(spot, raw.baseline)
    if arguments.recording:
        rounds = [row.ranges for row in read_rows(arguments.recording, raw)]
    else:
        print(
            f"Measuring to the spot {spot[0]:g} m ahead and {spot[1]:g} m to the left.", flush=True
        )
        rounds = _measure(raw, arguments.seconds)
    offsets, swapped = calibrate(rounds, spot, raw.baseline)
    found: dict[str, object] = dict(zip(_OFFSETS, offsets, strict=True))
    if swapped:
        print("The antennas were swapped: port_a must be the robot's left module.")
        found |= {"port_a": raw.port_b, "port_b": raw.port_a}
    print(
        "For uwb_ranging:", *(f"    {name}: {value!r}" for name, value in found.items()), sep="\n"
    )
    if arguments.out:
        save_config(replace(config, uwb_ranging=raw.updated(found)), arguments.out)
        print(f"Wrote {arguments.out}.")


def _measure(settings: UwbSettings, seconds: int) -> list[Ranges]:
    rounds: list[Ranges] = []
    with closing(UwbDriver(settings, time.monotonic, rounds.append, may_store=False)) as driver:
        time.sleep(seconds)
        if fault := next(
            filter(None, (module.fault() for module in driver.modules.values())), None
        ):
            raise InputError(fault)
    return rounds
