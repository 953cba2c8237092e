"""Everything known that the robot must not touch, in the limiter's terms."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN, Discs, Fence, Hazards, Walkers
from sitpaa_ros.follow.postures import is_down
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import People

_KNEES, _A_STEP, _LEGS, _LYING = 0.25, 0.45, 0.55, 1.0  # m round a person's centre
_A_WALL = 0.55  # m that one adds to a range, at most
_TOES = 0.15  # m
_BLINK = 0.5  # s for which a second sensor may miss the wearer
_UNSEEN_RISE = 1.0  # m/s at which, after that, they may come nearer than they seem


def least_distance(people: People, settings: FollowerSettings) -> float:
    """Return how near to the wearer's tracked place the robot may come.

    UWB cannot see a shadow that came on while they walked, or was there from the start. Unless a
    second sensor rules that out, the robot keeps clear of where they would then be.
    """
    hidden = min(_UNSEEN_RISE * max(people.unwitnessed - _BLINK, 0.0), settings.max_shadow)
    return max(settings.min_distance, hidden + settings.reach + _KNEES)


class Situation(NamedTuple):
    """What the planner knows that bears on the room to keep."""

    giving_way: bool = False
    out_of_sight: bool = False  # the wearer is behind something, so their track is rough
    feet: Point | None = None  # where they may have fallen from
    body: Point | None = None  # where they may lie


def hazards(inputs: Inputs, situation: Situation, settings: FollowerSettings) -> Hazards:
    ahead = 0.0 if situation.giving_way else _TOES  # a bay lies right beside a wall
    return [
        _wearer(inputs, situation, settings),
        Discs(_rows([situation.feet] if situation.feet else []), _LEGS, Reason.AT_DISTANCE),
        Discs(_rows([situation.body] if situation.body else []), _LYING, Reason.AT_DISTANCE),
        *bystanders(inputs, situation),
        Walkers(inputs.walkers, settings.stride_reach, Reason.BYSTANDER),
        Discs(inputs.map.obstacles, 0.0, Reason.OBSTACLE, ahead),
    ]


def _wearer(inputs: Inputs, situation: Situation, settings: FollowerSettings) -> Discs | Fence:
    people, wearer, robot = inputs.people, inputs.people.wearer, inputs.robot
    if situation.giving_way:  # it may move however near they are, as long as it gets no nearer
        personal = settings.min_distance - settings.reach - MARGIN
        return Discs(
            _rows([wearer.position] * (not situation.out_of_sight)),
            personal,
            Reason.AT_DISTANCE,
            0.0,
        )
    distance, least = math.dist(wearer.position, robot[:2]), least_distance(people, settings)
    if situation.out_of_sight and people.circles:
        # The track may have caught on a door frame, near or far, but the ranges still tell.
        shortest = min(one.radius for one in people.circles)
        distance = min(max(distance, shortest - _A_WALL), shortest - _KNEES)
    if inputs.has_scanner and robot.to_child(*wearer.position)[0] < 0:
        least = settings.min_distance  # they are behind, and the scan watches the way ahead
    # A fence, as the wearer may be at their mirror image, and may have stopped at the last range.
    coasted = wearer.age * math.hypot(*wearer.velocity)
    return Fence(robot[:2], distance - coasted - least, Reason.AT_DISTANCE)


def bystanders(inputs: Inputs, situation: Situation) -> list[Discs]:
    """Return the room round those who stand, and round everyone whom the radar sees."""
    others = [one for one in inputs.bystanders if not one.walks]
    upright = [one.position for one in others if one.has_moved]
    upright += [spot.position for spot in inputs.postures.others]
    tracked = inputs.people.wearer.position
    if situation.out_of_sight and inputs.map.loose(tracked).any():  # it has caught on somebody
        upright.append(tracked)
    posts = [one.position for one in others if not one.has_moved]
    down = [spot.position for spot in inputs.postures.others if is_down(spot)]
    return [
        Discs(_rows(upright), _A_STEP, Reason.BYSTANDER),
        Discs(_rows(posts), _TOES, Reason.BYSTANDER),
        Discs(_rows(down), _LYING, Reason.BYSTANDER),
    ]


def _rows(places: list[Point]) -> Array:
    return np.array(places, float).reshape(-1, 2)
