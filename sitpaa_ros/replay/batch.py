"""Replaying many recordings on every core, with the results still in the order of the inputs."""

from __future__ import annotations

import json
import multiprocessing
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sitpaa_ros.parallel import worker_count
from sitpaa_ros.replay.inputs import Recording
from sitpaa_ros.replay.records import Options, Record

_WORTH_A_PROCESS = 500_000  # bytes of input; less takes no longer than starting the workers


def replay_all(
    recordings: Sequence[Recording], options: Options, workers: int | None = None
) -> Iterator[Iterator[Record]]:
    """Yield each recording's records. Use each up before asking for the next."""
    workers = worker_count(workers, len(recordings))
    if workers < 2 or sum(map(_size, recordings)) < _WORTH_A_PROCESS * workers:
        yield from (recording.replay(options) for recording in recordings)
        return
    quiet = Options(options.config, options.chirp)
    with (
        tempfile.TemporaryDirectory(prefix="sitpaa-") as folder,
        multiprocessing.get_context("spawn").Pool(workers) as pool,
    ):
        jobs = [(one, quiet, Path(folder, str(i))) for i, one in enumerate(recordings)]
        for (_, _, spool), notes in zip(jobs, pool.imap(_spool, jobs), strict=True):
            for note in notes:
                options.note(note)
            with spool.open() as lines:
                yield map(json.loads, lines)
            spool.unlink()


def _spool(job: tuple[Recording, Options, Path]) -> list[str]:
    """Results wait in a file, so memory stays flat."""
    recording, options, path = job
    notes: list[str] = []
    with path.open("w") as file:
        records = recording.replay(replace(options, note=notes.append))
        file.writelines(json.dumps(record) + "\n" for record in records)
    return notes


def _size(recording: Recording) -> int:
    files = [file for path in recording.paths for file in (path, *path.glob("*"))]
    return sum(file.stat().st_size for file in files if file.is_file())
