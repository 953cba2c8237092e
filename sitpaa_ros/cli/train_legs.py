"""`sitpaa train legs`."""

import argparse
from functools import partial
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_force, add_seeded_work, count
from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.parallel import run_all
from sitpaa_ros.recordings.files import data_folder, refuse_existing
from sitpaa_ros.recordings.mocap import list_clips
from sitpaa_ros.recordings.ranges_csv import read_rows
from sitpaa_ros.training.legs.examples import Example, examples_of, simulated_examples

_OWN_SHARE = 0.1  # of the examples, however short the user's recordings are
_MOST_REPEATS = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings", nargs="*", type=Path, help="your own ranges CSVs, with a column `state`"
    )
    parser.add_argument("--out", type=Path, default=Path("legs.onnx"), help="default: %(default)s")
    parser.add_argument("--people", type=count, default=60_000, help="simulated, for 20 s each")
    parser.add_argument("--epochs", type=count, default=20)
    parser.add_argument("--no-clips", action="store_true", help="do without the recorded motion")
    add_config(parser)
    add_seeded_work(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    from sitpaa_ros.training.legs.network import fit  # torch would slow --help and each worker

    refuse_existing(arguments.out, force=arguments.force)
    own = [example for path in arguments.recordings for example in _read(path, arguments.config)]
    clips = [] if arguments.no_clips else list_clips(data_folder("mocap"))
    simulate = partial(simulated_examples, clips=[clip.path for clip in clips if clip.licensed])
    seeds = [(arguments.seed, person) for person in range(arguments.people)]
    made = run_all(simulate, seeds, "simulating", arguments.workers)
    examples = [example for person in made for example in person]
    if own:
        examples += own * min(max(round(_OWN_SHARE * len(examples) / len(own)), 1), _MOST_REPEATS)
    fit(examples, arguments.epochs, arguments.seed).save(arguments.out)
    print(f"Wrote {arguments.out}. Set leg_state's legs_model to it.")


def _read(path: Path, config_path: Path | None) -> list[Example]:
    config = load_config(config_path)
    examples = examples_of(read_rows(path, config.uwb_ranging, labelled=True), config.leg_state)
    if not any(example.targets.any() for example in examples):
        raise InputError(f"{path}: no stretch of 2 s with ranges and a state")
    return examples
