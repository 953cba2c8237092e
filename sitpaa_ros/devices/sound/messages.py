"""What the process that owns the sound card tells its parent."""

from typing import NamedTuple

from sitpaa_ros.geometry import Array


class Block(NamedTuple):
    t: float  # s on the monotonic clock, of the first sample
    samples: Array  # band-passed
    flags: int  # times since the last block that PortAudio lost or made up samples
    dropped: int  # samples since the last block that nobody collected in time


class Refusal(NamedTuple):
    """The devices could not be opened."""

    cause: str
