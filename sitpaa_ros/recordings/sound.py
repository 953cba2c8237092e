"""Reading a .wav recording of a chirp, a block at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from sitpaa_ros.acoustic.bandpass import BandPass
from sitpaa_ros.acoustic.chirp import Chirp
from sitpaa_ros.acoustic.direct_path import DirectPathTracker
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

MAX_CHANNELS = 32
_BLOCK = 48_000  # samples
_LOCK = 4  # chirps in a row
_LOUDEST = 1e12  # some programs save floats on the scale of 32-bit integers
_UNKNOWN_SIZES = 0x7FFF0000  # and up: what a recorder puts in the header when it writes to a pipe


class SoundRecording:
    """Opening it checks that it is whole and holds the chirp, and finds the best channel."""

    def __init__(self, path: Path, chirp: Chirp) -> None:
        self._path = path
        try:
            info = soundfile.info(str(path))
        except soundfile.LibsndfileError as error:
            raise InputError(
                f"{path}: the header is cut or damaged: {error.error_string}"
            ) from error
        self.rate: int = info.samplerate
        self.channels: int = info.channels
        try:
            _check_whole(info.extra_info, info.duration)
            chirp.check_rate(self.rate)
            if self.channels > MAX_CHANNELS:
                raise InputError(f"{self.channels} channels are above the limit of {MAX_CHANNELS}")
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        self.channel = self._find_channel(chirp, info.duration)

    def blocks(self) -> Iterator[tuple[float, Array]]:
        """Yield the time of each block's first sample, and the samples."""
        for t, block in self._all_channels():
            yield t, block[:, self.channel]

    def _all_channels(self) -> Iterator[tuple[float, Array]]:
        for index, block in enumerate(soundfile.blocks(str(self._path), _BLOCK, always_2d=True)):
            bad = np.flatnonzero(~(np.abs(block) < _LOUDEST).all(axis=1))
            if len(bad):
                at = (index * _BLOCK + bad[0]) / self.rate
                raise InputError(f"{self._path}, at {at:.3f} s: a sample is not a finite number")
            yield index * _BLOCK / self.rate, block

    def _find_channel(self, chirp: Chirp, duration: float) -> int:
        """Mixing channels could cancel the chirp, so take the one in which it is loudest."""
        searches = [_Search(chirp, self.rate) for _ in range(self.channels)]
        silent = True
        for _, block in self._all_channels():
            levels = [search(samples) for search, samples in zip(searches, block.T, strict=True)]
            if any(levels):
                return int(np.argmax(levels))
            silent = silent and not block.any()
        if duration < (_LOCK + 2) * chirp.period:
            raise InputError(f"{self._path}: {duration:.3f} s is too short to find a chirp in")
        if silent:
            raise InputError(f"{self._path}: no chirp, only silence: the microphone was muted")
        raise InputError(
            f"{self._path}: no chirp of {chirp} in its {duration:.1f} s; "
            "--chirp F0:F1:SECONDS[:PERIOD] names another"
        )


class _Search:
    def __init__(self, chirp: Chirp, rate: int) -> None:
        self._band_pass, self._tracker = BandPass(chirp, rate), DirectPathTracker(chirp, rate)
        self._run = 0

    def __call__(self, samples: Array) -> float:
        """Return the chirp's level once it has been followed for a while, and else 0."""
        for chirps in self._tracker.step(0.0, self._band_pass(samples)):
            for heard, level in zip(chirps.heard, chirps.level, strict=True):
                self._run = self._run + 1 if heard else 0
                if self._run >= _LOCK:
                    return float(level)
        return 0.0


def _check_whole(log: str, duration: float) -> None:
    """libsndfile reads a cut file without complaint, and mentions it only in its log."""
    # The second name is that in RF64, the form for long recordings.
    sizes = re.search(r"^ *(?:data|Riff size) : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    if sizes and int(sizes[2]) < int(sizes[1]) < _UNKNOWN_SIZES:
        raise InputError(
            f"cut off at {duration:.2f} s: the header promises {int(sizes[1]):,} bytes, "
            f"and {int(sizes[2]):,} are there"
        )
