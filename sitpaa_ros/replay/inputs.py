"""Telling each input's kind by its content, and replaying it."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings import ranges_csv, uwb_log
from sitpaa_ros.recordings.files import read_head
from sitpaa_ros.replay import radar, sound
from sitpaa_ros.replay.records import Options, Record

_BAG_MAGIC = b"\x89MCAP", b"SQLite format 3", b"rosbag2_bagfile_information"
_LOGS = "uwb:replay_logs"


class Recording(NamedTuple):
    """One run: a file, a bag's folder, or the two logs of one robot."""

    player: str  # imported only when it is needed, as some are slow to load
    paths: tuple[Path, ...]

    @property
    def name(self) -> str:
        return " + ".join(map(str, self.paths))

    def replay(self, options: Options) -> Iterator[Record]:
        play = pkgutil.resolve_name(f"sitpaa_ros.replay.{self.player}")
        return play(self.paths if self.player == _LOGS else self.paths[0], options)


def recordings(paths: Sequence[Path]) -> list[Recording]:
    found = [Recording(_player(path), (path,)) for path in paths]
    logs = [one for one in found if one.player == _LOGS]
    if len(logs) != 2:
        return found
    pair = Recording(_LOGS, logs[0].paths + logs[1].paths)
    return [pair if one is logs[0] else one for one in found if one is not logs[1]]


def _player(path: Path) -> str:
    if path.is_dir():
        return "bag:replay"
    head = read_head(path)
    if not head.strip():
        raise InputError(f"{path}: the file is empty")
    if head.startswith(_BAG_MAGIC):
        return "bag:replay"
    if sound.recognises(path, head):
        return "sound:replay"
    if radar.recognises(path, head):
        return "radar:replay"
    if ranges_csv.recognises(head):
        return "uwb:replay_csv"
    if uwb_log.recognises(head):
        return _LOGS
    raise InputError(
        f"{path}: not a bag, a UWB log, a radar capture, point clouds, a .wav, "
        "or a CSV with the columns t, left_a, left_b, right_a and right_b"
    )
