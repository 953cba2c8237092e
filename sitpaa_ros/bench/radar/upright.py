"""Real clouds of one upright person: how often that is just what the radar reports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.radar.real import calibrated, recordings
from sitpaa_ros.bench.scores import table
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.settings import RadarPostureSettings

# By set, the words of which an upright clip's label holds one.
_UPRIGHT = {
    "iwr6843_oob_activities": ("stand", "walk", "run"),
    "mars_exercise": ("extension", "lunge"),
    "radhar_subset": ("walk", "boxing", "jack", "jump"),
    "ti_pose": ("standing", "walking"),
}


def report(folder: Path) -> str:
    rows = []
    for name, words in _UPRIGHT.items():
        clips = recordings(folder / name)
        settings = calibrated(clips)
        for word in words:
            frames: list[tuple[bool, ...]] = []
            alarms = 0
            for clip in (clip for clip in clips if word in clip.label):
                chain = load_chain(settings, RadarPostureSettings(), from_floor=True)
                seen = [chain.step(t, frame) for t, frame in clip.frames]
                fallen = [sum(one.fall for one in people) for people in seen]
                alarms += int(np.diff(fallen, prepend=0).clip(0).sum())
                frames += map(_flags, seen)
            shares = (f"{100 * share:.1f}" for share in np.mean(frames, axis=0))
            rows.append([name, word, len(frames), *shares, alarms])
    header = ["set", "activity", "frames", "right", "no spot", "several", "suspected", "alarms"]
    return table("Real clouds of one upright person, % of frames", header, rows)


def _flags(people: Sequence[Person]) -> tuple[bool, ...]:
    suspected = any(one.fall_suspected for one in people)
    right = [one.posture for one in people] == [Posture.STANDING] and not suspected
    return right, not people, len(people) > 1, suspected
