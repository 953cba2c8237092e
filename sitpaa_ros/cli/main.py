"""The `sitpaa` command. A subcommand's module is imported only when it runs."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

import sitpaa_ros.one_thread  # noqa: F401
from sitpaa_ros.errors import InputError

# "bench legs" is `cli/bench_legs.py`, which has `add_arguments(parser)` and `run(arguments)`.
COMMANDS = {
    "replay": "run recordings through the stack, without ROS",
    "simulate": "run a scenario in closed loop, without ROS",
    "demo": "run the simulator and every node over ROS 2",
    "doctor": "find the devices, say what to fix, and write a configuration",
    "settings": "list every setting",
    "coach": "show seated posture live, and remind you after long slouching",
    "enroll": "adapt the acoustic model to one person",
    "calibrate uwb": "find each link's offset, and catch swapped antennas",
    "calibrate radar": "teach a radar its room: a walk, a sit and a lie",
    "calibrate acoustic": "record the empty scene",
    "train legs": "train the leg state model",
    "train radar": "train a radar model",
    "train acoustic": "train the acoustic models",
    "bench paper": "reproduce the UWB paper's figures in simulation",
    "bench legs": "score leg states on recorded people",
    "bench tracking": "score the tracker on real scans, and time it",
    "bench follow": "compare the follower with Nav2's in closed loop",
    "bench crowds": "follow through crowds, beside plain pursuit and MPPI",
    "bench homes": "count arrivals in generated flats and care homes",
    "bench fusion": "count contacts and needless stops with falls and bystanders",
    "bench safety": "count contacts, false starts and needless stops, with every trouble",
    "bench speed": "time every feature, and the ROS graph against bare nodes",
    "bench faults": "break devices, nodes, the clock and the disk while the robot drives",
    "bench gazebo": "follow through a door in Gazebo, and say what the robot touched",
    "bench radar": "score posture and falls from radar",
    "bench acoustic": "score seated posture from sound",
}
_EXTRAS = {"torch": "train", "onnx": "train", "sklearn": "train", "pytorch_mppi": "bench"}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        _run(words)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would report it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        return _refuse(f"this needs {error.name}: run pip install '.[{_EXTRAS[error.name]}]'")
    return 0


def _run(words: list[str]) -> None:
    for command, summary in COMMANDS.items():
        name = command.split()
        if words[: len(name)] == name:
            module = importlib.import_module(f"sitpaa_ros.cli.{'_'.join(name)}")
            parser = argparse.ArgumentParser(f"sitpaa {command}", description=summary)
            module.add_arguments(parser)
            module.run(parser.parse_args(words[len(name) :]))
            sys.stdout.flush()
            return
    if words and not {"-h", "--help"} & set(words):
        raise InputError(f"no command {' '.join(words[:2])!r}; sitpaa --help lists them")
    print("usage: sitpaa COMMAND [--help] ...\n")
    for command, summary in COMMANDS.items():
        print(f"  {command:20}{summary}")


def _refuse(message: str) -> int:
    print(f"sitpaa: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2
