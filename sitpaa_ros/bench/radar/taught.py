"""Real postures of unseen people, after one other person has taught the room."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.radar.real import Recording, recordings
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.radar.calibration import USUAL_STATURE
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.judge import POSTURES
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.radar.teaching import Take, teach

_MOUNT_ERRORS = 0.2, math.radians(5)
_STANDING_FIRST = 100  # frames
Clips = Sequence[Recording]  # one of each of POSTURES


def report(folder: Path) -> str:
    clips = {(one.person, one.label): one for one in recordings(folder / "ti_pose")}
    names = sorted({person for person, _ in clips} - {"unknown"})
    people = {name: [clips[name, one.name.lower()] for one in POSTURES] for name in names}
    rows = []
    for teacher in names:
        takes = list(map(Take.of, (clip.frames for clip in people[teacher]), POSTURES))
        taught = teach(takes, RadarBridgeSettings(), USUAL_STATURE, None)
        others = [people[name] for name in names if name != teacher]
        settings = taught.applied(RadarBridgeSettings())
        untaught = replace(settings, posture_heights=())
        rows.append([teacher, "all that it found", *_scores([settings], others)])
        rows.append([teacher, "the mount alone", *_scores([untaught], others)])
        rows.append([teacher, "that mount, 0.2 m and 5° off", *_scores(_off(untaught), others)])
    header = ["Teacher", "Settings", "Mean recall", "Standing", "Sitting", "Lying", "Seat alarms"]
    return table("Real postures of the other people in ti_pose", header, rows)


def _off(mount: RadarBridgeSettings) -> list[RadarBridgeSettings]:
    height, tilt = _MOUNT_ERRORS
    return [
        replace(mount, height=mount.height + up * height, tilt=mount.tilt + down * tilt)
        for up in (-1, 1)
        for down in (-1, 1)
    ]


def _scores(mounts: Sequence[RadarBridgeSettings], people: Sequence[Clips]) -> list[str]:
    recalls, alarms = [], []
    for mount in mounts:
        for clips in people:
            pairs = zip(clips, POSTURES, strict=True)
            recalls.append([_recall(mount, clip.frames, posture) for clip, posture in pairs])
            sits_down = _joined(clips[0].frames[:_STANDING_FIRST], clips[1].frames)
            alarms.append(any(one.fall for seen in _seen(mount, sits_down) for one in seen))
    shares = np.mean(recalls, axis=0)
    return [*map(percent, (shares.mean(), *shares)), f"{sum(alarms)} of {len(alarms)}"]


def _recall(mount: RadarBridgeSettings, frames: Sequence[Stamped], posture: int) -> float:
    """A frame is right if it has one spot, in that posture."""
    right = [[one.posture for one in seen] == [posture] for seen in _seen(mount, frames)]
    return float(np.mean(right))


def _seen(mount: RadarBridgeSettings, frames: Sequence[Stamped]) -> Iterator[list[Person]]:
    chain = load_chain(mount, RadarPostureSettings())
    return (chain.step(t, frame) for t, frame in frames)


def _joined(first: Sequence[Stamped], second: Sequence[Stamped]) -> list[Stamped]:
    """The set has no clip of sitting down, so this is the most sudden one that there can be."""
    return [*first, *((first[-1][0] + 0.1 + t - second[0][0], frame) for t, frame in second)]
