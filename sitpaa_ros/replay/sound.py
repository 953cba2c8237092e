"""Replaying .wav recordings of a chirp."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from sitpaa_ros.acoustic.chirp import SITPAA_CHIRP, Chirp
from sitpaa_ros.acoustic.judge import Decision
from sitpaa_ros.acoustic.ranging import Echo
from sitpaa_ros.replay.records import Options, Record

_PROFILES_PER_SECOND = 10


def recognises(path: Path, head: bytes) -> bool:
    return head[:4] in (b"RIFF", b"RIFX", b"RF64") and b"WAVE".startswith(head[8:12])


def replay(path: Path, options: Options) -> Iterator[Record]:
    # Imported here, so that other kinds of input do not wait for the models.
    from sitpaa_ros.models.acoustic import load_chain
    from sitpaa_ros.recordings.sound import SoundRecording

    chirp = Chirp.parse(options.chirp) if options.chirp else SITPAA_CHIRP
    recording = SoundRecording(path, chirp)
    chain = load_chain(options.config.acoustic_posture, recording.rate, chirp)
    records = SoundRecords()
    for t, samples in recording.blocks():
        yield from records(chain.step(t, samples))

    options.note(f"heard {records.heard} of {records.chirps} chirps of {chirp}")
    if recording.channels > 1:
        options.note(f"used channel {recording.channel + 1} of {recording.channels}")
    if chirp != SITPAA_CHIRP:
        options.note(f"ranges only: posture needs the chirp of {SITPAA_CHIRP}")


class SoundRecords:
    """Turns the chain's results into records. Ten `echo` records a second carry a `profile`."""

    def __init__(self) -> None:
        self.chirps = self.heard = 0
        self._profiled: int | None = None

    def __call__(self, results: Iterable[Echo | Decision]) -> Iterator[Record]:
        for result in results:
            keys = self._echo(result) if isinstance(result, Echo) else _posture(result)
            yield {"t": round(result.t, 6), **keys}

    def _echo(self, echo: Echo) -> Record:
        self.chirps += 1
        record: Record = {"kind": "echo", "range": echo.range and round(echo.range, 4)}
        if echo.power is not None:
            self.heard += 1
            slot = math.floor(echo.t * _PROFILES_PER_SECOND)
            if slot != self._profiled:
                record["profile"], self._profiled = echo.coarse_profile(), slot
        return record


def _posture(decision: Decision) -> Record:
    return {
        "kind": "posture",
        "source": "acoustic",
        "posture": decision.posture.name.lower(),
        "fall": False,
        "seated_posture": decision.seated_posture,
        "action": decision.action,
        "confidence": round(decision.confidence, 3),
        "distance": decision.distance and round(decision.distance, 3),
        "reason": decision.reason,
    }
