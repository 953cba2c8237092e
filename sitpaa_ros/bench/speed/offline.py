"""Timing the core in this process, and the command in a new one."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.bench.speed.inputs import Run
from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Odometry, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.models import acoustic, radar
from sitpaa_ros.models.stack import load_stack
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.tracker import Tracker

SITPAA = "-m", "sitpaa_ros"
# A forked child's peak would include its parent's memory, so a small parent starts it.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=-3, check=True);"
    "u = resource.getrusage(resource.RUSAGE_CHILDREN); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"
)


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float


def cost(*arguments: object) -> Cost:
    """Run Python with these arguments."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"a timed command failed: {done.stderr.splitlines()[0]}")
    seconds, kilobytes = map(float, done.stdout.split())
    return Cost(seconds, kilobytes * 1024 / 1e6)


def core_steps(run: Run, config: Config) -> Iterator[tuple[str, float]]:
    """Yield the seconds of CPU that one step of each part takes."""
    rounds = list(zip(run.log.ranges, run.log.odometry, strict=True))
    for method in "learned", "paper":
        stack = load_stack(replace(config, leg_state=config.leg_state.updated({"method": method})))
        yield f"a round of ranges, {method}", _per_step(partial(_track, stack.tracker), rounds)

    def follow(people: People, pose: Pose) -> None:
        stack.follower.add_odometry(people.wearer.t, Odometry(people.wearer.t, pose))
        stack.follower.add_people(people.wearer.t, people)

    stack = load_stack(config)
    tracked = [(_track(stack.tracker, ranges, pose), pose) for ranges, pose in rounds]
    yield "a command", _per_step(follow, tracked)
    chain = radar.load_chain(config.radar_bridge, config.radar_posture)
    yield "a radar frame", _per_step(chain.step, list(run.frames(60.0)))
    size = RATE // 10
    blocks = [(at / RATE, run.sound[at : at + size]) for at in range(0, len(run.sound), size)]
    yield "0.1 s of sound", _per_step(acoustic.load_chain(config.acoustic_posture).step, blocks)


def _track(tracker: Tracker, ranges: Ranges, pose: Pose) -> People:
    tracker.add_odometry(Odometry(ranges.t, pose))
    return tracker.add_ranges(ranges)


def _per_step(step: Callable[..., object], inputs: Sequence[Sequence[object]]) -> float:
    start = time.process_time()
    for arguments in inputs:
        step(*arguments)
    return (time.process_time() - start) / len(inputs)
