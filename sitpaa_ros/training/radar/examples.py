"""Labelled spots, from simulation or from recordings, in the form that each model takes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sitpaa_ros.body import JOINTS, Motion
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.radar.features import FEATURE_COUNT, SpotFeatures, has_news
from sitpaa_ros.radar.paper import AFTER, AROUND, PERIOD, WINDOW, fall_features, smoothed
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.spot import Scene, Spot
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.recordings.labels import MEANINGS, interval_at, read_labels
from sitpaa_ros.recordings.mocap import read_motion
from sitpaa_ros.recordings.point_clouds import is_npz
from sitpaa_ros.recordings.radar import read_frames
from sitpaa_ros.sim.people import Build
from sitpaa_ros.sim.radar.mounts import ROBOT, WALL
from sitpaa_ros.sim.radar.routines import routine
from sitpaa_ros.sim.radar.scenes import filmed, staged
from sitpaa_ros.sim.radar.sensor import Imperfections

STANDING, SITTING, LYING, OTHER, UNLABELLED = 0, 1, 2, 3, -1
_POSTURES = {"standing": STANDING, "sitting": SITTING, "lying": LYING, None: OTHER}
CLASSES = {label: _POSTURES[posture] for label, (_, posture) in MEANINGS.items()}
# Their terms allow it, and no benchmark scores them.
TRAINING_SOURCES = "cmu", "accad"
_RECORDED_SHARE = 0.15
_SECONDS = 25.0
_HEAD = JOINTS.index("head")


@dataclass(frozen=True)
class Example:
    """One spot from its birth to its end, with a row for every frame."""

    person: str
    t: Array
    course: Array  # x, y, z
    seen: Array  # whether the streaming network takes a step
    features: Array  # for the streaming network; zero where it rests
    ellipsoids: Array  # the paper's seven; NaN without any points
    labels: Array  # the keys of CLASSES, or empty
    falling: Array  # 1 in a visible fall, 0 if surely not, else UNLABELLED

    @property
    def classes(self) -> Array:
        return np.array([CLASSES.get(label, UNLABELLED) for label in self.labels])

    def at_paper_rate(self) -> Array:
        """Return the rows that `PaperJudge` takes."""
        times = np.arange(self.t[0], self.t[-1] + 1e-6, PERIOD)
        return np.searchsorted(self.t, times - PERIOD / 4)


def examples_of(person: str, sightings: Iterable[tuple[Scene, Spot, str, int]]) -> list[Example]:
    """Take each frame's scene, the person's spot, a label and whether they are falling."""
    spots: dict[int, tuple[SpotFeatures, list[tuple[object, ...]]]] = {}
    nothing = np.zeros(FEATURE_COUNT, np.float32)
    for scene, spot, label, falling in sightings:
        features, rows = spots.setdefault(spot.id, (SpotFeatures(), []))
        seen = has_news(spot)
        row = features.step(scene, spot) if seen else nothing
        shape = spot.ellipsoid.features(scene.viewpoint) if spot.ellipsoid else [math.nan] * 7
        rows.append((scene.t, spot[1:4], seen, row, np.array(shape, np.float32), label, falling))
    return [Example(person, *map(np.array, zip(*rows, strict=True))) for _, rows in spots.values()]


def simulated(seed: tuple[int, int], clips: Sequence[Path] = ()) -> list[Example]:
    """Film one person, with a mount and a radar that are both drawn at random."""
    rng = np.random.default_rng(seed)
    if clips and rng.random() < _RECORDED_SHARE:
        motion = staged(read_motion(clips[int(rng.integers(len(clips)))]), rng)
        motion = replace(motion, joints=motion.joints * rng.uniform(0.88, 1.12))
    else:
        motion = routine(rng, _SECONDS, replace(Build.random(rng), height=rng.uniform(1.48, 1.95)))
    # A spot can be born in any posture.
    start = rng.integers(len(motion.joints) * 3 // 4) if rng.random() < 0.65 else 0
    shown = slice(start, start + round(_SECONDS * motion.fps))
    motion = replace(motion, joints=motion.joints[shown], labels=motion.labels[shown])
    settings, flaws = _random_mount(rng), _random_imperfections(rng)
    believed = replace(
        settings,
        height=settings.height + rng.normal(0, 0.02),
        tilt=settings.tilt + rng.normal(0, 0.008),
    )
    return filmed_examples(f"simulated {seed}", motion, settings, rng, flaws, believed)


def filmed_examples(
    person: str,
    motion: Motion,
    settings: RadarBridgeSettings,
    rng: np.random.Generator,
    flaws: Imperfections | None = None,
    believed: RadarBridgeSettings | None = None,
) -> list[Example]:
    tracker, sightings, head = SpotTracker(believed or settings), [], 0.0
    for shot in filmed(motion, settings, rng, flaws):
        scene = tracker.step(shot.t, shot.frame, shot.pose)
        if shot.label != "fall":
            head = shot.joints[_HEAD, 2]
        falling = _falling(shot.label)
        if falling == 1 and shot.joints[_HEAD, 2] >= 0.96 * head:
            falling = UNLABELLED  # nothing shows yet
        near = [spot for spot in scene.spots if math.dist(spot[1:3], shot.joints[1, :2]) < 1.0]
        if near:
            sightings.append((scene, min(near, key=lambda spot: spot.unseen), shot.label, falling))
    return examples_of(person, sightings)


def recorded(path: Path, settings: RadarBridgeSettings) -> list[Example]:
    """Read a user's recording of one person, and its labels from the .csv beside it."""
    intervals = read_labels(path.with_suffix(".csv"))
    tracker, sightings = SpotTracker(settings, from_floor=is_npz(path)), []
    for t, frame in read_frames(path, settings.frame_period):
        scene = tracker.step(t, frame)
        if scene.fault:
            raise InputError(f"{path}: {scene.fault}")
        label = interval.label if (interval := interval_at(intervals, t)) else ""
        if scene.spots:
            spot = max(scene.spots, key=lambda spot: (len(spot.points), -spot.unseen))
            sightings.append((scene, spot, label, _falling(label)))
    if not any(label for _, _, label, _ in sightings):
        raise InputError(f"{path}: nobody is in view at the times that its labels give")
    return examples_of(path.stem, sightings)


def _falling(label: str) -> int:
    if label == "fall":
        return 1
    return 0 if CLASSES.get(label) in (STANDING, SITTING) else UNLABELLED


def windows(examples: Iterable[Example], stride: int) -> tuple[Array, Array, Array]:
    """Return the paper's windows that end in a posture, that posture, and whose they are."""
    inputs, classes, people = [], [], []
    for example in examples:
        rows = example.at_paper_rate()
        rows = rows[np.isfinite(example.ellipsoids[rows, 0])]
        ends = np.arange(stride // 2, len(rows), stride)
        ends = ends[np.isin(example.classes[rows[ends]], (STANDING, SITTING, LYING))]
        inputs.append(example.ellipsoids[rows[np.maximum(ends[:, None] - np.arange(WINDOW), 0)]])
        classes.append(example.classes[rows[ends]])
        people += [example.person] * len(ends)
    return np.concatenate(inputs)[:, ::-1].copy(), np.concatenate(classes), np.array(people)


def descents(examples: Iterable[Example]) -> tuple[Array, Array, Array]:
    """Return the paper's three features of 7 s pieces, how each ends, and whose they are.

    A piece is centred as `PaperJudge` centres it: on a frame with the steepest descent for 2 s
    either side. Its class is LYING for a fall, SITTING for sitting down, and else STANDING.
    """
    inputs, classes, people = [], [], []
    for example in examples:
        rows = example.at_paper_rate()
        course, labels = smoothed(example.course[rows]), example.labels[rows]
        steps = np.diff(course[:, 2])
        for index in range(len(steps) - AFTER[0]):
            first = max(index - AROUND, 0)
            if steps[first : index + AROUND].argmin() != index - first or not labels[index]:
                continue
            fell = "fall" in labels[max(index - 8, 0) : index + 8]
            if not fell and {"fall", "lying"} & set(labels[first : index + AROUND]):
                continue  # too near a fall to be an example of anything else
            inputs.append(fall_features(course[first : index + AFTER[1] + 1], index - first))
            sat = {"seated", "sitting"} & set(labels[index : index + AROUND])
            classes.append(LYING if fell else SITTING if sat else STANDING)
            people.append(example.person)
    return np.array(inputs).reshape(-1, 3), np.array(classes), np.array(people)


def _random_mount(rng: np.random.Generator) -> RadarBridgeSettings:
    period = rng.choice([0.033, 0.055, 0.1, 0.25], p=(0.04, 0.4, 0.5, 0.06))
    kind = rng.choice(5, p=(0.3, 0.12, 0.08, 0.35, 0.15))
    if kind in (0, 3):
        return WALL if kind == 0 else ROBOT
    height, tilt = {
        1: (rng.uniform(1.9, 2.8), rng.uniform(0.2, 0.8)),  # high on a wall
        2: (rng.uniform(0.8, 1.6), rng.uniform(-0.1, 0.2)),  # on a shelf
        4: (rng.uniform(0.25, 1.3), rng.uniform(-0.3, 0.1)),  # on a robot
    }[kind]
    return replace(ROBOT if kind == 4 else WALL, height=height, tilt=tilt, frame_period=period)


def _random_imperfections(rng: np.random.Generator) -> Imperfections:
    usual = Imperfections()
    metal = Pose(rng.uniform(2, 5), 2.0, -np.pi / 2), Pose(5.2, rng.uniform(-1, 1), np.pi)
    return Imperfections(
        points=usual.points * rng.lognormal(0, 0.5),
        legs=rng.lognormal(0.1, 0.6),
        glint=rng.uniform(0.7, 1.5),
        angle_noise=usual.angle_noise * rng.lognormal(0, 0.35),
        elevation_wander=usual.elevation_wander * rng.lognormal(0, 0.3),
        outliers=min(usual.outliers * rng.lognormal(0.2, 0.9), 0.3),
        height_gain=rng.uniform(0.0, 0.04),
        fades=usual.fades * rng.uniform(0.5, 2.5),
        metal=metal[: rng.choice(3, p=(0.7, 0.15, 0.15))],
    )
