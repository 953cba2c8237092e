"""What the commands that use the sound card share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.acoustic.labels import NOBODY
from sitpaa_ros.acoustic.method import Sample
from sitpaa_ros.acoustic.profiles import CHIRP_RATE, HOP, without_glitches
from sitpaa_ros.acoustic.receiver import Hop, Receiver
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.acoustic.splitter import longest_movement
from sitpaa_ros.cli.options import add_config
from sitpaa_ros.config import load_config
from sitpaa_ros.devices.sound import card
from sitpaa_ros.devices.sound.messages import Block
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

_HOPS_PER_SECOND = CHIRP_RATE // HOP
_PATIENCE = 7  # s of a fault, which is more than a changed level takes to be trusted
_EMPTY_SECONDS = 3
_TRIES = 3


def add_device_options(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument("--microphone", metavar="NAME", help="see python -m sounddevice")
    parser.add_argument("--speaker", metavar="NAME")
    parser.add_argument("--volume", type=float, help="a share of full scale")


def settings_of(arguments: argparse.Namespace) -> AcousticSettings:
    """Return the file's settings, overridden by the options that have a setting's name."""
    settings = load_config(arguments.config).acoustic_posture
    given = {name: getattr(arguments, name, None) for name in settings.declarations()}
    return settings.updated({name: value for name, value in given.items() if value is not None})


def add_leaving_time(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wait", type=int, choices=range(61), default=8, metavar="SECONDS", help="to leave in"
    )


def say(line: str) -> None:
    print(line, flush=True)


def say_saved(path: Path, setting: str) -> None:
    say(f"Wrote {path}. Set acoustic_posture's {setting} to {path.resolve()}")


class Recorder:
    def __init__(self, blocks: Iterator[Block | str]) -> None:
        self._hops = self._receive(blocks)
        self.record(1)  # a bad device is refused before anyone is asked to move

    def record(self, seconds: int) -> Array:
        """Return the responses of the next stretch of that length without a fault."""
        kept: list[Array] = []
        faulty = 0
        while len(kept) < seconds * _HOPS_PER_SECOND:
            hop = next(self._hops)
            kept = [] if hop.fault else [*kept, hop.responses]
            faulty += bool(hop.fault)
            if faulty > _PATIENCE * _HOPS_PER_SECOND:
                raise InputError(str(hop.fault))
        return without_glitches(np.concatenate(kept, dtype=np.complex64))

    def wait(self, seconds: int) -> None:
        for _ in islice(self._hops, seconds * _HOPS_PER_SECOND):
            pass

    def empty_scene(self, leaving_time: int) -> Sample:
        for _ in range(_TRIES):
            say(f"Leave the chair where it is and step 3 m away. Recording in {leaving_time} s.")
            self.wait(leaving_time)
            responses = self.record(_EMPTY_SECONDS)
            if longest_movement(responses) is None:
                return Sample(NOBODY, responses)
            say("Something moved.")
        raise InputError("the scene is not empty: something keeps moving in front of the device")

    @staticmethod
    def _receive(blocks: Iterator[Block | str]) -> Iterator[Hop]:
        receiver = Receiver(RATE)
        for block in blocks:
            if isinstance(block, str):
                raise InputError(block)
            yield from receiver.hops(block.t, block.samples)


@contextmanager
def recorder(settings: AcousticSettings) -> Iterator[Recorder]:
    with closing(card.listen(settings)) as blocks:
        yield Recorder(blocks)
