"""What happens in a simulated run, and the YAML files that describe it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.recordings.mocap import read_motion
from sitpaa_ros.recordings.yaml_file import as_mapping, read_mapping
from sitpaa_ros.settings import Settings, refuse_unknown, setting
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.uwb import ERROR_LEVELS, UwbErrors

SHIPPED = Path(__file__).with_name("scenarios")
LONGEST = 7200.0  # s
_FARTHEST = 1000.0  # m
_MOST_BYSTANDERS = 10


@dataclass(frozen=True)
class Scenario:
    """The robot starts at the origin, facing along x."""

    person: Motion
    errors: UwbErrors = ERROR_LEVELS["typical"]
    walls: Array = field(default_factory=lambda: np.empty((0, 4)))
    scan: bool = False
    seed: int = 0
    bystanders: Sequence[Motion] = ()
    radar: bool = False
    desk: bool = False


@dataclass(frozen=True)
class _Options(Settings):
    errors: str = setting("typical", "The UWB errors.", choices=tuple(ERROR_LEVELS))
    scan: bool = setting(False, "The robot has a laser scanner.")
    radar: bool = setting(False, "The robot has a radar.")
    desk: bool = setting(False, "The acoustic node hears the person when they sit.")
    seed: int = setting(0, "Seeds the movements and the errors.", limits=(0, 1e9))


@dataclass(frozen=True)
class _Person(Settings):
    start: tuple[float, ...] = setting(
        (1.3, 0.0, 0.0), "x, y, yaw.", limits=(-_FARTHEST, _FARTHEST)
    )
    height: float = setting(1.72, "Standing.", unit="m", limits=(1.2, 2.1))
    speed: float = setting(0.5, "When walking.", unit="m/s", limits=(0.05, 2.0))

    def check(self) -> None:
        if len(self.start) != 3:
            raise InputError("start must be [x, y, yaw]")


def load_scenario(name: str) -> Scenario:
    """Load a shipped scenario by its name, a YAML file, or a recorded clip (`.npz`)."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.yaml")}
    path = shipped.get(name, Path(name).expanduser())
    if not path.suffix and not path.exists():
        refuse_unknown("scenario", [name], sorted(shipped))
    if path.suffix.lower() == ".npz":
        return Scenario(in_front(read_motion(path)))
    content = read_mapping(path)
    try:
        refuse_unknown("key", content, ["person", "bystanders", "walls", *_Options.declarations()])
        person, walls = content.pop("person", None), content.pop("walls", None)
        others = content.pop("bystanders", None) or []
        if not isinstance(others, list) or len(others) > _MOST_BYSTANDERS:
            raise InputError(f"bystanders must be a list of up to {_MOST_BYSTANDERS} people")
        options = _Options().updated(content)
        rng = np.random.default_rng(options.seed)
        return Scenario(
            _perform(as_mapping(person, "person"), rng),
            ERROR_LEVELS[options.errors],
            _rows(walls, 4, "walls") if walls else np.empty((0, 4)),
            options.scan,
            options.seed,
            [_perform(as_mapping(other, "a bystander"), rng) for other in others],
            options.radar,
            options.desk,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def in_front(motion: Motion, gap: float = 1.3, lead_in: float = 2.0) -> Motion:
    """Put a recorded person ahead of the robot, heading away, after standing for `lead_in` s."""
    path = motion.joint("pelvis")[:, :2]
    farthest = path[np.linalg.norm(path - path[0], axis=1).argmax()] - path[0]
    turned = motion.placed(Pose(yaw=-math.atan2(farthest[1], farthest[0])))
    path = turned.joint("pelvis")
    placed = turned.placed(Pose(gap - path[:, 0].min(), -path[0, 1]))
    frames = round(lead_in * motion.fps)
    return Motion(
        np.pad(placed.joints, ((frames, 0), (0, 0), (0, 0)), "edge"),
        np.concatenate([["stopped"] * frames, placed.labels]),
        motion.fps,
    )


def _sit(actor: Actor, seconds: float) -> None:
    actor.sit_down()
    actor.stay_seated(seconds)
    actor.stand_up()


def _fall(actor: Actor, seconds: float) -> None:
    actor.fall(bearing=0.3)
    actor.lie(seconds)


_TIMED_ACTIONS: dict[str, Callable[[Actor, float], None]] = {
    "stand": Actor.stand,
    "linger": Actor.linger,
    "squat": Actor.squat,
    "bend": Actor.bend,
    "sit": _sit,
    "fall": _fall,
}


def _perform(description: dict[Any, Any], rng: np.random.Generator) -> Motion:
    refuse_unknown("key", description, ["does", *_Person.declarations()])
    steps = description.pop("does", None)
    person = _Person().updated(description)
    if not isinstance(steps, list) or not steps:
        raise InputError("a person needs a list `does`, with lines such as '- stand: 3'")
    actor = Actor(Build(height=person.height, speed=person.speed), rng, Pose(*person.start))
    for number, step in enumerate(steps, start=1):
        try:
            for action, value in as_mapping(step, "it").items():
                _act(actor, action, value)
        except InputError as error:
            raise InputError(f"step {number}: {error}") from error
    return actor.motion()


def _act(actor: Actor, action: str, value: object) -> None:
    refuse_unknown("action", [action], ["walk", "turn", *_TIMED_ACTIONS])
    if actor.posture == "lying":
        actor.get_up()
    left = LONGEST - actor.elapsed
    if action == "walk":
        waypoints = _rows(value, 2, "walk")
        length = np.linalg.norm(np.diff([actor.pose[:2], *waypoints], axis=0), axis=1).sum()
        if not 0.05 <= length <= left * actor.build.speed:
            raise InputError(
                f"a walk must lead somewhere, and end within {LONGEST:g} s of the start"
            )
        actor.walk_to(waypoints)
    elif action == "turn":
        actor.turn(_number(value, -math.tau, math.tau, "turn, in radians,"))
    else:
        _TIMED_ACTIONS[action](actor, _number(value, 0.0, left, f"{action}, in seconds,"))


def _number(value: object, low: float, high: float, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:.4g} to {high:.4g}, not {value!r}")
    return value


def _rows(value: object, width: int, name: str) -> Array:
    """Return a list of lists of metres; a single row may stand alone."""
    rows = value if isinstance(value, list) and value and isinstance(value[0], list) else [value]
    if not all(isinstance(row, list) and len(row) == width for row in rows):
        raise InputError(f"{name} must be a list of lists of {width} numbers")
    cells: Any = rows
    return np.array([[_number(cell, -_FARTHEST, _FARTHEST, name) for cell in row] for row in cells])
