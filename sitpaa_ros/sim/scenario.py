"""What happens in a simulated run, and the YAML files that describe it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.recordings.mocap import read_motion
from sitpaa_ros.recordings.yaml_file import as_mapping, read_mapping
from sitpaa_ros.settings import Settings, refuse_unknown, setting
from sitpaa_ros.sim.furniture import FARTHEST, Furniture, clutter
from sitpaa_ros.sim.homes.home import Home
from sitpaa_ros.sim.homes.nav2_map import read_map
from sitpaa_ros.sim.homes.plans import STYLES, draw_home
from sitpaa_ros.sim.homes.visits import visit
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.aids import AIDS
from sitpaa_ros.sim.scanners import SCANNERS
from sitpaa_ros.sim.troubles import FrozenRadar, FrozenScan, MisplacedScanner, Trouble, read_trouble
from sitpaa_ros.sim.uwb import ERROR_LEVELS, UwbErrors

SHIPPED = Path(__file__).with_name("scenarios")
LONGEST = 7200.0  # s
_LONGEST_LISTS = {"bystanders": 10, "furniture": 200, "troubles": 100}
_PLAN, _VISIT = 11, 12  # streams of a seed, beside those of the world
Item = TypeVar("Item")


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
    scanner: str = "all_round"  # one of SCANNERS
    furniture: Sequence[Furniture] = ()
    troubles: Sequence[Trouble] = ()

    def __post_init__(self) -> None:
        for trouble in self.troubles:
            if isinstance(trouble, FrozenScan | MisplacedScanner) and not self.scan:
                raise InputError(f"{trouble} needs scan: true")
            if isinstance(trouble, FrozenRadar) and not self.radar:
                raise InputError(f"{trouble} needs radar: true")


@dataclass(frozen=True)
class _Options(Settings):
    errors: str = setting("typical", "The UWB errors.", choices=tuple(ERROR_LEVELS))
    scan: bool = setting(False, "The robot has a laser scanner.")
    scanner: str = setting("all_round", "Which one.", choices=tuple(SCANNERS))
    clutter: int = setting(0, "How many small things stand about.", limits=(0, 200))
    radar: bool = setting(False, "The robot has a radar.")
    desk: bool = setting(False, "The acoustic node hears the person when they sit.")
    seed: int = setting(0, "Seeds the movements and the errors.", limits=(0, 1e9))


@dataclass(frozen=True)
class _Person(Settings):
    start: tuple[float, ...] = setting((1.3, 0.0, 0.0), "x, y, yaw.", limits=(-FARTHEST, FARTHEST))
    height: float = setting(1.72, "Standing.", unit="m", limits=(1.2, 2.1))
    speed: float = setting(0.5, "When walking.", unit="m/s", limits=(0.05, 2.0))
    aid: str = setting("none", "What they walk with.", choices=AIDS)

    def check(self) -> None:
        if len(self.start) != 3:
            raise InputError("start must be [x, y, yaw]")


def load_scenario(name: str, seed: int | None = None) -> Scenario:
    """Load a kind of home or a shipped scenario by its name; or a file.

    The file is a scenario, a Nav2 map, or a recorded clip (`.npz`). `seed` replaces its own.
    """
    if name in STYLES:
        return generated_home(name, seed or 0)
    shipped = {path.stem: path for path in SHIPPED.glob("*.yaml")}
    path = shipped.get(name, Path(name).expanduser())
    if not path.suffix and not path.exists():
        refuse_unknown("scenario", [name], sorted([*shipped, *STYLES]))
    if path.suffix.lower() == ".npz":
        return Scenario(in_front(read_motion(path)), seed=seed or 0)
    content = read_mapping(path)
    try:
        if "image" in content:
            return _visit_in(read_map(content, path.parent), seed or 0)
        return _described(content if seed is None else content | {"seed": seed})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def generated_home(style: str, seed: int) -> Scenario:
    return _visit_in(draw_home(STYLES[style], np.random.default_rng([seed, _PLAN])), seed)


def _visit_in(home: Home, seed: int) -> Scenario:
    rng = np.random.default_rng([seed, _VISIT])
    (walls, furniture, _), person = visit(home, rng)
    scanner = str(rng.choice(list(SCANNERS)))
    errors = ERROR_LEVELS["shadowed"]
    return Scenario(person, errors, walls, True, seed, scanner=scanner, furniture=furniture)


def _described(content: dict[Any, Any]) -> Scenario:
    refuse_unknown("key", content, ["person", "walls", *_LONGEST_LISTS, *_Options.declarations()])
    options = _Options(**{key: content[key] for key in content.keys() & _Options.declarations()})
    rng, walls = np.random.default_rng(options.seed), content.get("walls")
    person = _perform(dict(as_mapping(content.get("person"), "person")), rng)
    bystanders = _listed(content, "bystanders", lambda other: _perform(other, rng))
    furniture = _listed(content, "furniture", _read_furniture)
    return Scenario(
        person,
        ERROR_LEVELS[options.errors],
        _rows(walls, 4, "walls") if walls else np.empty((0, 4)),
        options.scan,
        options.seed,
        bystanders,
        options.radar,
        options.desk,
        options.scanner,
        furniture + clutter(options.clutter, ways_of([person, *bystanders]), rng),
        _listed(content, "troubles", read_trouble),
    )


def _listed(
    content: dict[Any, Any], key: str, read: Callable[[dict[Any, Any]], Item]
) -> list[Item]:
    entries, items = content.get(key) or [], []
    if not isinstance(entries, list) or len(entries) > _LONGEST_LISTS[key]:
        raise InputError(f"{key} must be a list of up to {_LONGEST_LISTS[key]} entries")
    for number, entry in enumerate(entries, start=1):
        try:
            items.append(read(dict(as_mapping(entry, "it"))))
        except InputError as error:
            raise InputError(f"{key}, entry {number}: {error}") from error
    return items


def _read_furniture(description: dict[Any, Any]) -> Furniture:
    refuse_unknown("key", description, Furniture.declarations())
    if "at" not in description:
        raise InputError("it needs a place, such as at: [2, 1]")
    return Furniture(**description)


def ways_of(people: Sequence[Motion]) -> Array:
    """Return points wherever the people go or lie, and from the robot's start to the first."""
    lead_in = np.linspace((0.0, 0.0), people[0].joint("pelvis")[0, :2], 20)
    paths = [one.joint(joint)[::3, :2] for one in people for joint in ("pelvis", "head")]
    return np.concatenate([lead_in, *paths])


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
        motion.aid,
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
    build = Build(height=person.height, speed=person.speed, aid=person.aid)
    actor = Actor(build, rng, Pose(*person.start))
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
    return np.array([[_number(cell, -FARTHEST, FARTHEST, name) for cell in row] for row in cells])
