"""Replaying a CSV of ranges, and the logs of UWB modules."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from sitpaa_ros.devices.uwb.pairing import Pairing
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import ORIGIN, Odometry, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.recordings.ranges_csv import read_rows
from sitpaa_ros.recordings.uwb_log import UwbLog
from sitpaa_ros.replay.following import Following
from sitpaa_ros.replay.records import Options, Record

_ROUNDS_TO_FIND_IDS = 100
_ModuleRound = tuple[float, int, dict[str, float]]  # time, antenna, and ranges by id


def replay_csv(path: Path, options: Options) -> Iterator[Record]:
    following = None
    for ranges, robot, _ in read_rows(path, options.config.uwb_ranging):
        following = following or Following(options.config, has_odometry=robot is not ORIGIN)
        yield from _round(following, ranges, robot)


def replay_logs(paths: Sequence[Path], options: Options) -> Iterator[Record]:
    """One log gives its ranges. Two, of antennas a and b in that order, also give the legs."""
    settings = options.config.uwb_ranging
    logs = [UwbLog(path, settings.rate) for path in paths]
    pairing = _pairing(paths, options) if len(logs) == 2 else None
    rounds = heapq.merge(*(_numbered(log, antenna) for antenna, log in enumerate(logs)))
    if pairing:
        yield from _with_legs(rounds, pairing, Following(options.config, has_odometry=False))
    else:
        yield from ({"t": t, "kind": "ranges", "ranges": ranges} for t, _, ranges in rounds)
    for log in logs:
        fault = f"; {log.protocol.fault}" if log.protocol.fault else ""
        options.note(
            f"{log.path.name}: {log.whole} rounds with ranges, {log.damaged} damaged{fault}"
        )


def _with_legs(
    rounds: Iterable[_ModuleRound], pairing: Pairing, following: Following
) -> Iterator[Record]:
    for t, antenna, ranges in rounds:
        completed = pairing.add(antenna, t, ranges)
        # A round that the other module missed is complete only now, but comes first in time.
        for four in completed:
            if four.t < t:
                yield from _round(following, four, ORIGIN)
        yield {"t": t, "kind": "ranges", "ranges": ranges, "antenna": "ab"[antenna]}
        for four in completed:
            if four.t >= t:
                yield from _round(following, four, ORIGIN)
    for four in pairing.flush():
        yield from _round(following, four, ORIGIN)


def _round(following: Following, ranges: Ranges, robot: Pose | None) -> list[Record]:
    following.stack.advance(ranges.t)
    if robot is not None:
        following.stack.add_odometry(Odometry(ranges.t, robot))
    return following.add_ranges(ranges)


def _numbered(log: UwbLog, antenna: int) -> Iterator[_ModuleRound]:
    return ((t, antenna, ranges) for t, ranges in log)


def _pairing(paths: Sequence[Path], options: Options) -> Pairing | None:
    settings: UwbSettings = options.config.uwb_ranging
    if settings.left_id:
        for path in paths:
            _refuse_silent_ids(path, settings)
        return Pairing(settings)
    logs = [UwbLog(path, settings.rate) for path in paths]
    heard = [{name for _, got in islice(log, _ROUNDS_TO_FIND_IDS) for name in got} for log in logs]
    shared = sorted(heard[0] & heard[1])
    if len(shared) != 2:
        options.note(f"both logs hear {len(shared)} modules; set left_id and right_id to get legs")
        return None
    options.note(f"taking {shared[0]} for the left leg and {shared[1]} for the right")
    return Pairing(settings.updated({"left_id": shared[0], "right_id": shared[1]}))


def _refuse_silent_ids(path: Path, settings: UwbSettings) -> None:
    wanted = {int(name, 16): name for name in (settings.left_id, settings.right_id)}
    heard: set[str] = set()
    for _, ranges in UwbLog(path, settings.rate):
        heard |= ranges.keys()
        if wanted.keys() <= {int(name, 16) for name in heard}:
            return
    silent = [wanted[number] for number in wanted.keys() - {int(name, 16) for name in heard}]
    found = ", ".join(sorted(heard)[:8]) or "no ranges"
    raise InputError(f"{path}: module {min(silent)} never answers; the log has {found}")
