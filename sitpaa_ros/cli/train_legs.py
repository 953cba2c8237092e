"""`sitpaa train legs`."""

import argparse
from functools import partial
from pathlib import Path

from sitpaa_ros.cli.options import count
from sitpaa_ros.cli.training import add_mixed_training, own_repeats, simulated_people
from sitpaa_ros.config import Config, load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.models.legs import feature_names
from sitpaa_ros.recordings.files import data_folder, refuse_existing
from sitpaa_ros.recordings.mocap import list_clips
from sitpaa_ros.recordings.ranges_csv import read_rows
from sitpaa_ros.training.legs.examples import Example, examples_of, simulated_examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings", nargs="*", type=Path, help="your own ranges CSVs, with a column `state`"
    )
    parser.add_argument("--out", type=Path, default=Path("legs.onnx"), help="default: %(default)s")
    parser.add_argument("--people", type=count, default=60_000, help="simulated, for 20 s each")
    parser.add_argument("--epochs", type=count, default=20)
    parser.add_argument("--start", type=Path, metavar="MODEL", help="go on from this one's weights")
    add_mixed_training(parser)


def run(arguments: argparse.Namespace) -> None:
    from sitpaa_ros.training.legs.network import fit  # torch would slow --help and each worker

    refuse_existing(arguments.out, force=arguments.force)
    if arguments.start:
        feature_names(arguments.start)  # a wrong file is refused before the long part
    config = load_config(arguments.config)
    own = [example for path in arguments.recordings for example in _read(path, config)]
    clips = [] if arguments.no_clips else list_clips(data_folder("mocap"))
    simulate = partial(simulated_examples, clips=[clip.path for clip in clips if clip.licensed])
    examples = [example for person in simulated_people(simulate, arguments) for example in person]
    if own:
        examples += own * own_repeats(len(own), len(examples))
    fit(examples, arguments.epochs, arguments.seed, arguments.start).save(arguments.out)
    print(f"Wrote {arguments.out}. Set leg_state's legs_model to it.")


def _read(path: Path, config: Config) -> list[Example]:
    examples = examples_of(read_rows(path, config.uwb_ranging, labelled=True), config.leg_state)
    if not any(example.targets.any() for example in examples):
        raise InputError(f"{path}: no stretch of 2 s with ranges and a state")
    return examples
