"""The file of `sitpaa calibrate acoustic` and `sitpaa enroll`: labelled echoes, in an .npz.

It holds echoes and not weights, so it serves both methods and outlives a change of model.
"""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sitpaa_ros.acoustic.labels import ACTIONS
from sitpaa_ros.acoustic.method import Sample
from sitpaa_ros.acoustic.profiles import BINS, LONGEST_MOVEMENT, SHORTEST_STILLNESS
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import written_whole

FORMAT_VERSION = 1
MAX_BYTES = 200_000_000  # unpacked; some 600 postures


def write_samples(path: Path, samples: Sequence[Sample]) -> None:
    with written_whole(path) as draft, draft.open("wb") as file:
        np.savez(
            file,
            version=FORMAT_VERSION,
            labels=[sample.label for sample in samples],
            lengths=[len(sample.responses) for sample in samples],
            responses=np.concatenate([sample.responses for sample in samples], dtype=np.complex64),
        )


def read_samples(path: Path) -> list[Sample]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path}: more than the limit of {MAX_BYTES:,} bytes of echoes")
        with np.load(path) as arrays:
            if int(arrays["version"]) > FORMAT_VERSION:
                raise InputError(f"{path}: made by a newer sitpaa_ros; upgrade to read it")
            parts = np.split(arrays["responses"], np.cumsum(arrays["lengths"])[:-1])
            samples = [Sample(str(a), b) for a, b in zip(arrays["labels"], parts, strict=True)]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: not a whole file from sitpaa enroll or sitpaa calibrate acoustic"
        ) from error
    for number, sample in enumerate(samples, start=1):
        if not _is_sound(sample):
            raise InputError(f"{path}, example {number}: its echoes are damaged; record it again")
    return samples


def _is_sound(sample: Sample) -> bool:
    longest = LONGEST_MOVEMENT if sample.label in ACTIONS else MAX_BYTES
    return (
        sample.responses.dtype == np.complex64
        and sample.responses.shape[1:] == (BINS,)
        and SHORTEST_STILLNESS <= len(sample.responses) <= longest
        and bool(np.isfinite(sample.responses).all())
    )
