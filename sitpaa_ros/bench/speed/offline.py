"""Timing the core in this process, and the command in a new one."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.bench.speed.inputs import Run
from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.models import acoustic, radar
from sitpaa_ros.models.legs import leg_estimator
from sitpaa_ros.sim.closed_loop import enabled_follower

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
    log, follower = run.log, enabled_follower(config.follower)
    rounds = list(zip(log.ranges, log.odometry, strict=True))
    for method in "learned", "paper":
        estimator = leg_estimator(config.leg_state.updated({"method": method}))
        yield f"a round of ranges, {method}", _per_step(estimator.step, rounds)

    def follow(person: Any, pose: Any) -> None:
        follower.add_odometry(person.t, person.t, pose)
        follower.add_person(person.t, person)
        follower.step(person.t)

    yield "a command", _per_step(follow, list(zip(log.people, log.odometry, strict=True)))
    chain = radar.load_chain(config.radar_bridge, config.radar_posture)
    yield "a radar frame", _per_step(chain.step, list(run.frames(60.0)))
    size = RATE // 10
    blocks = [(at / RATE, run.sound[at : at + size]) for at in range(0, len(run.sound), size)]
    yield "0.1 s of sound", _per_step(acoustic.load_chain(config.acoustic_posture).step, blocks)


def _per_step(step: Callable[..., object], inputs: Sequence[Sequence[object]]) -> float:
    start = time.process_time()
    for arguments in inputs:
        step(*arguments)
    return (time.process_time() - start) / len(inputs)
