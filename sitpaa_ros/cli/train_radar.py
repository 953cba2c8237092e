"""`sitpaa train radar`."""

import argparse
from functools import partial
from pathlib import Path

from sitpaa_ros.cli.options import count, seed
from sitpaa_ros.cli.training import add_mixed_training, own_repeats, simulated_people
from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.radar.paper import CLASSIFIERS, NETWORKS
from sitpaa_ros.recordings.files import data_folder, refuse_existing
from sitpaa_ros.recordings.mocap import list_clips
from sitpaa_ros.training.radar.examples import TRAINING_SOURCES, recorded, simulated


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings",
        nargs="*",
        type=Path,
        help="your own captures or .npz files, each beside a .csv of start_s, end_s and label",
    )
    parser.add_argument(
        "--model", choices=("streaming", *NETWORKS, *CLASSIFIERS), default="streaming"
    )
    parser.add_argument("--out", type=Path, default=Path("radar.onnx"), help="default: %(default)s")
    parser.add_argument(
        "--people", type=seed, default=3000, help="simulated, 0 or more; default: %(default)s"
    )
    parser.add_argument("--epochs", type=count, help="default: as for the shipped models")
    add_mixed_training(parser)


def run(arguments: argparse.Namespace) -> None:
    from sitpaa_ros.training.radar.fitting import fit  # torch would slow --help and each worker

    refuse_existing(arguments.out, force=arguments.force)
    if not arguments.people and not arguments.recordings:
        raise InputError("nothing to train on: name recordings, or raise --people")
    settings = load_config(arguments.config).radar_bridge
    own = [example for path in arguments.recordings for example in recorded(path, settings)]

    clips = [] if arguments.no_clips or not arguments.people else list_clips(data_folder("mocap"))
    paths = [clip.path for clip in clips if clip.source in TRAINING_SOURCES]
    made = simulated_people(partial(simulated, clips=paths), arguments)
    examples = [example for person in made for example in person]
    if own:
        own_frames, simulated_frames = (sum(len(one.t) for one in part) for part in (own, examples))
        examples += own * own_repeats(own_frames, simulated_frames)

    fit(arguments.model, examples, arguments.out, arguments.epochs, arguments.seed)
    setting = "fall_model" if arguments.model in CLASSIFIERS else "posture_model"
    method = "" if arguments.model == "streaming" else ", and its method to paper"
    print(f"Wrote {arguments.out}. Set radar_posture's {setting} to it{method}.")
