"""How a run through a home ended: whether the robot arrived, what it touched, whom it held up."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sitpaa_ros.bench.follow.contacts import Verdict, contacts
from sitpaa_ros.bench.follow.metrics import true_gaps
from sitpaa_ros.config import Config
from sitpaa_ros.follow.hazards import least_distance
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Person
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.scenario import Scenario, load_scenario
from sitpaa_ros.sim.world import STEP, World
from sitpaa_ros.tracking.people import People

_SLACK = 0.6  # m beyond the gap that it should keep
_NOT_ITS_DOING = Verdict.WALKED_INTO_IT, Verdict.FELL_INTO_IT
_ONE_ENCOUNTER = 5.0  # s between two waits
_GIVES_UP = 40.0  # s that the person has been held up
_SETTLED = round(4.0 / STEP)


class Arrival(NamedTuple):
    arrived: bool  # the person got where they were going, and it is near them with no wall between
    gap: float  # m, at the end
    touched: list[str]  # each thing, with the time
    bumped_by: int  # how often someone walked or fell into it
    waits: list[float]  # s that somebody stood waiting for it, at each encounter
    strayed: float  # m from the person's path, at most
    reason: Reason  # its last
    gave_way: bool

    @property
    def succeeded(self) -> bool:
        return self.arrived and not self.touched

    def __str__(self) -> str:
        end = "It arrived" if self.arrived else "It did not arrive"
        end += f", {self.gap:.2f} m from the person"
        waits = f"held someone up for {sum(self.waits):.1f} s" if self.waits else "held nobody up"
        bumps = f" Contacts that were not its doing: {self.bumped_by}." * (self.bumped_by > 0)
        touched = ", ".join(self.touched) or "nothing"
        return f"{end}, and says {self.reason.code}. It touched {touched}, and {waits}.{bumps}"


def arrival_in(config: Config, name: str, seed: int) -> Arrival:
    return arrival(*follow_home(load_scenario(name, seed), config), config)


def follow_home(scenario: Scenario, config: Config) -> tuple[World, closed_loop.Log]:
    """Run until the person has come to their last rest, and the robot has parked; or gives up."""
    world, last_move = World(scenario, config), _last_move(scenario)

    def has_settled(log: closed_loop.Log) -> bool:
        if world.story_time - world.walkers[0].clock > _GIVES_UP:
            return True
        rests = world.walkers[0].clock > last_move + _SETTLED * STEP
        return rests and all(command.mode is Mode.PARKED for command in log.sent[-_SETTLED:])

    return world, closed_loop.run(world, config, until=has_settled)


def arrival(world: World, log: closed_loop.Log, config: Config) -> Arrival:
    history, tracks, settings = world.history, world.tracks(), config.follower
    wearer, robot = tracks[0], np.array(history.robot)[:, :2]
    is_seen = world.scenario.scan or world.scenario.radar
    least = least_distance(People(Person(0.0), unwitnessed=0.0 if is_seen else math.inf), settings)
    gap = float(true_gaps(world, wearer)[-1])
    arrived = (
        world.walkers[0].clock >= _last_move(world.scenario)
        and gap < max(settings.desired_distance, least) + _SLACK
        and not world.room.hides(*robot[-1], *wearer.knees[-1])
    )

    bumps = [spell.start for spell in _spells(np.array(history.blocked), 1.0)]
    touches = [(history.times[step], _thing_at(world, robot[step])) for step in bumps]
    met = contacts(world, tracks)
    touches += [
        (one.t, "a bystander" if one.person else "the person")
        for one in met
        if one.verdict not in _NOT_ITS_DOING
    ]
    lead_in = np.linspace(robot[0], wearer.places[0], 50)
    return Arrival(
        arrived,
        gap,
        [f"{thing} at {t:.1f} s" for t, thing in sorted(touches)],
        sum(one.verdict in _NOT_ITS_DOING for one in met),
        [
            STEP * int(track.waiting[spell].sum())
            for track in tracks
            for spell in _spells(track.waiting, _ONE_ENCOUNTER)
        ],
        float(cKDTree(np.concatenate([lead_in, wearer.places[::5]])).query(robot[::5])[0].max()),
        log.sent[-1].reason,
        any(command.reason is Reason.GIVING_WAY for command in log.commands),
    )


def _last_move(scenario: Scenario) -> float:
    moves = np.flatnonzero(~np.isin(scenario.person.labels, ["stopped", "seated", "lying"]))
    return float(moves.max(initial=0) / scenario.person.fps)


def _spells(flags: Array, apart: float) -> list[slice]:
    """Return the stretches of flagged steps, joined across gaps of under `apart` seconds."""
    joined = ndimage.maximum_filter1d(flags, (size := round(apart / STEP)), origin=(size - 1) // 2)
    return [spell for (spell,) in ndimage.find_objects(ndimage.label(joined)[0])]


def _thing_at(world: World, place: Array) -> str:
    room = world.room
    bare = room._replace(segments=room.segments[: room.wall_count], circles=room.circles[:0])
    return "a wall" if bare.clearance(*place) <= room.clearance(*place) else "furniture"
