"""Suspected falls on a robot, where UWB and a scan also watch the wearer's legs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from sitpaa_ros.bench.legs.recorded import unseen_people
from sitpaa_ros.bench.radar.recorded import Tally, score, seeded, shots_of
from sitpaa_ros.bench.scores import table
from sitpaa_ros.config import Config
from sitpaa_ros.follow.alarm import is_suspect
from sitpaa_ros.geometry import ORIGIN, Odometry
from sitpaa_ros.legs.person import Person as Legs
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.parallel import run_all
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.recordings.mocap import Clip
from sitpaa_ros.sim.flesh import GIRTHS
from sitpaa_ros.sim.laser import Laser
from sitpaa_ros.sim.obstruction import Obstruction
from sitpaa_ros.sim.radar.mounts import MOUNTS
from sitpaa_ros.sim.radar.scenes import Shot
from sitpaa_ros.sim.ranging import Ranging
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.uwb import ERROR_LEVELS
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting
from sitpaa_ros.tracking.tracker import Tracker


def report(clips: Sequence[Clip], seed: int, workers: int | None) -> str:
    """Score the people who trained no model and set no threshold of the suspicion."""
    _, held_out = unseen_people(clips)
    parts = run_all(partial(_run, seed), [clip.path for clip in held_out], "witnesses", workers)
    rows = []
    for name in parts[0]:
        tally = sum((part[name] for part in parts), Tally())
        delays, minutes = np.array(tally.suspicion_delays), tally.walking_seconds / 60
        stops = tally.walking_suspicions
        in_time = f"{np.sum(delays <= 1.0)}/{len(delays)}", f"{np.median(delays):.2f}"
        rows.append([name, f"{10 * stops / minutes:.1f} ({stops} in {minutes:.1f})", *in_time])
    people = len({(clip.source, clip.subject) for clip in held_out})
    header = ["sensors", "suspicions in 10 min of walking", "falls stopped in 1 s", "median, s"]
    return table(f"{people} recorded people through a robot's simulated sensors", header, rows)


def _run(seed: int, path: Path) -> dict[str, Tally]:
    rng, mount = seeded(path, seed), MOUNTS["robot"]
    shots, chain = shots_of(path, "robot", rng), load_chain(mount, RadarPostureSettings())
    frames = [chain.step(shot.t, shot.frame, shot.pose) for shot in shots]
    legs = list(_legs_seen(shots, rng))
    verdicts = {
        "radar": frames,
        "radar and UWB": list(_witnessed(shots, frames, legs, has_scan=False)),
        "radar, UWB and scan": list(_witnessed(shots, frames, legs, has_scan=True)),
    }
    return {name: score(shots, people, mount.frame_period) for name, people in verdicts.items()}


def _witnessed(
    shots: Sequence[Shot],
    frames: Sequence[list[Person]],
    legs: Sequence[tuple[Ranges, Scan] | None],
    *,
    has_scan: bool,
) -> Iterator[list[Person]]:
    """Yield each frame's people, without the suspicions that the follower would dismiss."""
    settings = Config().leg_state
    tracker, tracked = Tracker(settings, leg_classifier(settings)), People(Legs(-math.inf))
    stands = False
    for shot, people, seen in zip(shots, frames, legs, strict=True):
        tracker.add_odometry(Odometry(shot.t, shot.pose))
        tracker.add_radar(radar := RadarReport(shot.t, list(map(Sighting.of, people))))
        stands = is_suspect(radar, tracked, already=stands)
        yield [one._replace(fall_suspected=one.fall or stands) for one in people]
        if seen:
            ranges, scan = seen
            if has_scan:
                tracker.add_scan(scan)
            tracked = tracker.add_ranges(ranges)


def _legs_seen(
    shots: Sequence[Shot], rng: np.random.Generator
) -> Iterator[tuple[Ranges, Scan] | None]:
    """Yield a round of ranges and a scan for every other shot, which makes 9 Hz."""
    room, girths = Room.of(np.empty((0, 4)), ()), rng.uniform(*GIRTHS, 1)
    obstruction, robot = Obstruction(room, girths, rng), Robot.of(Config())
    ranging = Ranging(ERROR_LEVELS["typical"], obstruction, (), shots[-1].t, rng)
    laser = Laser(SCANNERS["all_round"], ORIGIN, room, (), rng, ["none"])
    for number, (t, _, pose, joints, _) in enumerate(shots):
        if number % 2:
            yield None
        else:
            metres = ranging.measure(t, t, robot.antennas(pose), joints[None])
            yield Ranges.of(t, metres), laser.scan(t, t, pose, joints[None], girths)
