"""`sitpaa train acoustic`."""

import argparse
from pathlib import Path

from sitpaa_ros.cli.options import add_force, add_seeded_work, count
from sitpaa_ros.cli.training import simulated_people
from sitpaa_ros.models.acoustic import KINDS
from sitpaa_ros.recordings.files import refuse_existing
from sitpaa_ros.training.acoustic.examples import simulated_examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("acoustic_models"), help="a folder; default: %(default)s"
    )
    parser.add_argument("--people", type=count, default=2700, help="each in a room of their own")
    parser.add_argument("--epochs", type=count, default=50)
    parser.add_argument("--meta-steps", type=count, default=100)
    add_seeded_work(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    from sitpaa_ros.training.acoustic.fit import Learner  # torch would slow --help and each worker

    for kind in KINDS:
        refuse_existing(arguments.out / f"{kind}.onnx", force=arguments.force)
    people = simulated_people(simulated_examples, arguments)
    for kind in KINDS:
        learner = Learner(kind, people, arguments.seed)
        learner.train(arguments.epochs)
        learner.meta_train(arguments.meta_steps)
        learner.save(arguments.out)
    print(f"Wrote {arguments.out}. Set acoustic_posture's acoustic_models to it.")
