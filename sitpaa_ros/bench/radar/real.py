"""Falls and false alarms on real recordings, against a plain height rule."""

from __future__ import annotations

import csv
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.scores import table
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.radar.calibration import calibrate
from sitpaa_ros.radar.falls import FallDetector, FallThresholds
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.radar.spot import RESTART_GAP, Scene
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.recordings.point_clouds import read_npz

TRACK_SET = "telkom_tracks"
_DEADLINE = 2.0  # s from landing
CLOUD_SETS = (
    "iwr1843_activities",
    "iwr6843_tracking_demo",
    "iwrl6432_falls",
    "mars_exercise",
    "radhar_subset",
)
_FROM_FLOOR = "iwr6843_tracking_demo"  # the others' mounts are unknown


@dataclass(frozen=True)
class Recording:
    person: str
    label: str
    frames: list[Stamped]

    @property
    def has_fall(self) -> bool:
        return self.label in ("fall", "sit_fall")

    @property
    def seconds(self) -> float:
        """Without the gaps in which nothing was recorded."""
        steps = np.diff([t for t, _ in self.frames])
        return float(steps[steps <= RESTART_GAP].sum())


Detector = Callable[[Recording], list[float]]  # returns the times of its alarms


def recordings(folder: Path) -> list[Recording]:
    with (folder / "index.csv").open(newline="", encoding="utf-8") as file:
        return [
            Recording(row["subject"], row["label"], list(read_npz(folder / f"{row['clip']}.npz")))
            for row in csv.DictReader(file)
        ]


def chain_alarms(settings: RadarBridgeSettings, recording: Recording) -> list[float]:
    chain, alarms = load_chain(settings, RadarPostureSettings(), from_floor=True), []
    fallen = 0
    for t, frame in recording.frames:
        before, fallen = fallen, sum(person.fall for person in chain.step(t, frame))
        alarms += [t] * (fallen - before)
    return alarms


def height_rule(mount: Mount, recording: Recording) -> list[float]:
    """Alarm when the median height of 0.3 s is under 0.6 of that 1.5 s before; then wait 5 s."""
    times = np.array([t for t, _ in recording.frames])
    heights = []
    for _, frame in recording.frames:
        rows = frame.tracks[:, 1:4] if len(frame.tracks) else frame.points[:, :3]
        if len(frame.points):
            # Still clutter would pin the median, and the rule would never fire.
            clutter = (frame.points[:, 3] == 0).any() & (np.abs(frame.points[:, 3]) < 0.15)
            rows = rows[~clutter]
        heights.append(mount.to_base(rows[np.hypot(rows[:, 0], rows[:, 1]) > 0.5])[:, 2])
    levels, alarms = np.full(len(times), np.nan), [-np.inf]
    for index, t in enumerate(times):
        recent = np.concatenate(heights[np.searchsorted(times, t - 0.3) : index + 1])
        if len(recent):
            levels[index] = np.median(recent)
        earlier = np.searchsorted(times, t - 1.5, side="right") - 1
        if earlier >= 0 and levels[index] < 0.6 * levels[earlier] and t - alarms[-1] >= 5:
            alarms.append(float(t))
    return alarms[1:]


def landing_time(recording: Recording) -> float:
    """Return when a track first comes within 0.1 m of its lowest, after its highest."""
    rows = [(t, frame.tracks[:, 3].max()) for t, frame in recording.frames if len(frame.tracks)]
    times, heights = np.array(rows).T
    lowest = (np.maximum.accumulate(heights) - heights).argmax()
    top = heights[: lowest + 1].argmax()
    return float(times[top + np.argmax(heights[top:] < heights[lowest] + 0.1)])


def is_right(recording: Recording, alarms: Sequence[float]) -> bool:
    """A fall needs an alarm in time, and any other clip needs none."""
    if not recording.has_fall:
        return not alarms
    return bool(alarms) and alarms[0] <= landing_time(recording) + _DEADLINE


def track_report(folder: Path) -> str:
    clips, defaults = recordings(folder / TRACK_SET), RadarBridgeSettings()
    shipped = [chain_alarms(defaults, clip) for clip in clips]
    methods = {
        "default": shipped,
        "default, thresholds set without the person": _left_out_alarms(clips),
        "height rule": [height_rule(Mount.of(defaults), clip) for clip in clips],
    }
    rows = []
    for name, alarms in methods.items():
        pairs = list(zip(clips, alarms, strict=True))
        found = [is_right(*pair) for pair in pairs if pair[0].has_fall]
        false = [not is_right(*pair) for pair in pairs if not pair[0].has_fall]
        labels = Counter(clip.label for clip, times in pairs if times and not clip.has_fall)
        delays = [times[0] - landing_time(clip) for clip, times in pairs if times and clip.has_fall]
        which = ", ".join(f"{count} {label}" for label, count in labels.most_common())
        rows.append([name, _share(found), f"{np.median(delays):.2f}", _share(false), which])
    header = ["method", "falls found in 2 s", "median delay, s", "other clips with alarm", "which"]
    people = len({clip.person for clip in clips})
    return table(f"Real firmware tracks of {people} people ({TRACK_SET})", header, rows)


def cloud_report(folder: Path) -> str:
    rows = []
    for name in CLOUD_SETS:
        clips = recordings(folder / name)
        settings = RadarBridgeSettings() if name == _FROM_FLOOR else calibrated(clips)
        mount = Mount.of(settings)
        cut_short = [_ends_on_landing(mount, clip) for clip in clips if clip.has_fall]
        detectors: dict[str, Detector] = {
            "default": partial(chain_alarms, settings),
            "height rule": partial(height_rule, mount),
        }
        for method, detect in detectors.items():
            falls = [detect(clip) for clip in clips if clip.has_fall]
            false = sum(len(detect(clip)) for clip in clips if not clip.has_fall)
            hours = sum(clip.seconds for clip in clips if not clip.has_fall) / 3600
            found = _share([bool(alarms) for alarms in falls]) if falls else "no falls"
            if 0 < len(falls) < 10:  # long recordings, whose falls nobody counted
                found = f"{sum(map(len, falls))} alarms, of an unknown number"
            early = [bool(alarms) for alarms, cut in zip(falls, cut_short, strict=True) if cut]
            place = f"{mount.height:.2f} m, {mount.tilt:.2f} rad" if mount.height else "given"
            totals = false, f"{60 * hours:.0f}", f"{false / hours:.1f}"
            rows.append([name, place, method, found, _share(early) if early else "", *totals])
    header = ["set", "mount found", "method", "falls found", "of clips that end within 2 s"]
    return table("Real point clouds", [*header, "false alarms", "in min", "per hour"], rows)


def _ends_on_landing(mount: Mount, recording: Recording) -> bool:
    """The sets give no times, so the height rule's first alarm stands for the landing."""
    alarms = height_rule(mount, recording)
    return bool(alarms) and recording.frames[-1][0] - alarms[0] < _DEADLINE


def calibrated(clips: Sequence[Recording]) -> RadarBridgeSettings:
    """Use the walks. If there are none, take the radar to be level and use all upright clips."""
    walks = [clip for clip in clips if clip.label.startswith("walk")]
    upright = [clip for clip in clips if not clip.has_fall and "squat" not in clip.label]
    found = calibrate(_in_turn(walks or upright), tilt=None if walks else 0.0)
    return replace(RadarBridgeSettings(), height=found.height, tilt=found.tilt)


def _in_turn(clips: Iterable[Recording]) -> Iterator[Stamped]:
    for index, clip in enumerate(clips):
        yield from ((t + 1e6 * index, frame) for t, frame in clip.frames)


def _left_out_alarms(clips: Sequence[Recording]) -> list[list[float]]:
    """Score each person with the thresholds that are best for the others."""
    scenes = []
    for clip in clips:
        tracker = SpotTracker(RadarBridgeSettings(), from_floor=True)
        scenes.append([tracker.step(t, frame) for t, frame in clip.frames])
    grid = itertools.product(np.arange(0.0, 0.41, 0.04), np.arange(0.0, 1.3, 0.2))
    alarms = [[_first_alarm(FallThresholds(*pair), one) for one in scenes] for pair in grid]
    right = np.array([[is_right(*pair) for pair in zip(clips, row, strict=True)] for row in alarms])
    people, falls = np.array([[clip.person, clip.has_fall] for clip in clips], dtype=object).T
    weights = np.where(falls, 1 / falls.sum(), 1 / (len(falls) - falls.sum()))
    best = {name: (right @ (weights * (people != name))).argmax() for name in set(people)}
    return [alarms[best[clip.person]][index] for index, clip in enumerate(clips)]


def _first_alarm(thresholds: FallThresholds, scenes: Iterable[Scene]) -> list[float]:
    detectors: dict[int, FallDetector] = {}
    for scene in scenes:
        for spot in scene.spots:
            if spot.id not in detectors:
                detectors[spot.id] = FallDetector(thresholds)
            if detectors[spot.id].step(scene, spot):
                return [scene.t]
    return []


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({100 * np.mean(flags):.1f}%)"
