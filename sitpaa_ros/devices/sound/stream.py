"""The process that plays the chirp and records. Unfiltered sound never leaves it.

It is a process because a busy Python thread would starve the callback, and because PortAudio
sees a device that was plugged in again only when it starts afresh.
"""

from __future__ import annotations

import contextlib
import sys
import time
from collections import deque
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from sitpaa_ros.acoustic.bandpass import BandPass
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.sound.messages import Block, Refusal
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

_LENGTH = SITPAA_CHIRP.length(RATE)
_FADE = 10  # chirps
_DISCARDED = RATE  # samples, as a new stream can begin with the tail of the last one
_BLOCK = 10  # chirps
_BACKLOG = 300  # chirps; older ones are dropped, as a late posture is of no use
_CLOCK_TOLERANCE = 0.3  # s between counted samples and the clock; callbacks come in bursts


class Duplex:
    """PortAudio's callback, which only copies, and the queue that it fills."""

    def __init__(self, volume: float) -> None:
        self.playing = True
        self.chirps: deque[tuple[int, float, bool, Array]] = deque(maxlen=_BACKLOG)
        # A step in loudness would be heard as a click.
        ramps = np.sin(np.linspace(0, np.pi / 2, _FADE * _LENGTH)).reshape(_FADE, _LENGTH) ** 2
        self._chirp = volume * SITPAA_CHIRP.played(RATE)
        self._ramps = ramps
        self._faded_in = self._count = 0

    def __call__(self, heard: Array, out: Array, _frames: int, _times: Any, status: Any) -> None:
        if self.playing and self._faded_in < _FADE:
            out[:, 0] = self._chirp * self._ramps[self._faded_in]
            self._faded_in += 1
        elif not self.playing and self._faded_in > 0:
            self._faded_in -= 1
            out[:, 0] = self._chirp * self._ramps[self._faded_in, ::-1]
        else:
            out[:, 0] = self._chirp * self.playing
        if self._count >= _DISCARDED:
            self.chirps.append((self._count, time.monotonic(), bool(status), heard[:, 0].copy()))
        self._count += _LENGTH


def serve(parent: Connection) -> None:
    """Stream until the parent closes the connection, or dies."""
    settings: AcousticSettings = parent.recv()
    duplex = Duplex(settings.volume)
    try:
        stream = _open(settings, duplex)
    except InputError as error:
        parent.send(Refusal(str(error)))
        return
    with stream:
        with contextlib.suppress(ConnectionError):
            _forward(duplex, stream, parent)
        duplex.playing = False
        time.sleep(_FADE * SITPAA_CHIRP.period + settings.sound_latency)


def _forward(duplex: Duplex, stream: Any, parent: Connection) -> None:
    band_pass = BandPass(SITPAA_CHIRP, RATE)
    expected, origin = _DISCARDED, -np.inf
    while stream.active and not parent.poll(0.02):
        while len(duplex.chirps) >= _BLOCK:
            counts, times, flags, chirps = zip(
                *(duplex.chirps.popleft() for _ in range(_BLOCK)), strict=True
            )
            started = times[-1] - stream.latency[0] - (counts[-1] + _LENGTH) / RATE
            if abs(started - origin) > _CLOCK_TOLERANCE:
                origin = started
            samples = band_pass(np.concatenate(chirps))
            dropped = counts[-1] + _LENGTH - len(samples) - expected
            expected = counts[-1] + _LENGTH
            parent.send(Block(origin + counts[0] / RATE, samples, sum(flags), dropped))


def device_names(kind: str) -> list[str]:
    """`kind` is input or output. Without PortAudio, this raises `OSError`."""
    import sounddevice

    return [one["name"] for one in sounddevice.query_devices() if one[f"max_{kind}_channels"]]


def _open(settings: AcousticSettings, callback: Duplex) -> Any:
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        raise InputError(f"{error}: install libportaudio2, and sounddevice with pip") from error

    def find(setting: str, name: str, kind: str) -> int:
        known = device_names(kind)
        try:
            # Where no device is called `default`, as on a Mac, PortAudio has its own.
            query = None if name in ("default", "") and name not in known else name
            return int(sounddevice.query_devices(query, kind)["index"])
        except (ValueError, sounddevice.PortAudioError) as error:
            # For an ambiguous name, the lines after the first list the candidates.
            if candidates := str(error).splitlines()[1:]:
                cause = f"is ambiguous: it matches {'; '.join(candidates)}"
            else:
                cause = f"matches no {kind} device; there are: {', '.join(known) or 'none'}"
            raise InputError(f"{setting} {name!r} {cause}") from error

    devices = (
        find("microphone", settings.microphone, "input"),
        find("speaker", settings.speaker, "output"),
    )
    try:
        return sounddevice.Stream(
            RATE, _LENGTH, devices, channels=1, latency=settings.sound_latency, callback=callback
        )
    except sounddevice.PortAudioError as error:
        raise InputError(
            f"microphone {settings.microphone!r} and speaker {settings.speaker!r} "
            f"cannot be opened at {RATE} Hz: {error.args[0]}"
        ) from error


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
