"""Everything known that the robot must not touch, in the limiter's terms."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN, Discs, Fence, Hazards
from sitpaa_ros.follow.postures import is_down
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import People

_KNEES, _FEET, _STRIDE, _LYING = 0.25, 0.33, 0.45, 1.0  # m round a person's centre
_TOES = 0.15  # m
_WALKS = 0.3  # m/s
_FORESIGHT = 0.0, 0.3, 0.6, 0.9, 1.2  # s; the robot needs about a second to see, brake and stand
_BLINK = 0.5  # s for which a second sensor may miss the wearer
_UNSEEN_RISE = 1.0  # m/s at which, after that, they may come nearer than they seem


def least_distance(people: People, settings: FollowerSettings) -> float:
    """Return how near to the wearer's tracked place the robot may come.

    UWB cannot see a shadow that came on while they walked, or was there from the start. Unless a
    second sensor rules that out, the robot keeps clear of where they would then be.
    """
    hidden = min(_UNSEEN_RISE * max(people.unwitnessed - _BLINK, 0.0), settings.max_shadow)
    return max(settings.min_distance, hidden + settings.reach + _KNEES)


def hazards(inputs: Inputs, settings: FollowerSettings, *, giving_way: bool) -> Hazards:
    people, wearer, robot = inputs.people, inputs.people.wearer, inputs.robot[:2]
    # A fence, as the wearer may be at their mirror image, and may have stopped at the last range.
    coasted = wearer.age * math.hypot(*wearer.velocity)
    room = math.dist(wearer.position, robot) - coasted - least_distance(people, settings)
    personal = settings.min_distance - settings.reach - MARGIN
    if inputs.has_scanner and inputs.robot.to_child(*wearer.position)[0] < 0:
        room = math.dist(wearer.position, robot) - coasted - settings.min_distance
    others = people.bystanders or ()
    upright = [one.position for one in others if one.has_moved]
    upright += [spot.position for spot in inputs.postures.others]
    posts = [one.position for one in others if not one.has_moved]
    walking = [
        (x + vx * ahead, y + vy * ahead)
        for _, (x, y), (vx, vy), _, has_moved in others
        for ahead in _FORESIGHT
        if has_moved and math.hypot(vx, vy) > _WALKS
    ]
    down = [spot.position for spot in inputs.postures.others if is_down(spot)]
    return [
        # To give way, it may move however near they are, as long as it gets no nearer.
        Fence(robot, math.inf if giving_way else room, Reason.AT_DISTANCE),
        Discs(_rows([wearer.position]), personal, Reason.AT_DISTANCE, 0.0),
        Discs(_rows(upright), _FEET, Reason.BYSTANDER),
        Discs(_rows(posts), _TOES, Reason.BYSTANDER),
        Discs(_rows(walking), _STRIDE, Reason.BYSTANDER),
        Discs(_rows(down), _LYING, Reason.BYSTANDER),
        # A bay lies right beside a wall.
        Discs(inputs.map.obstacles, 0.0, Reason.OBSTACLE, 0.0 if giving_way else _TOES),
    ]


def _rows(places: list[Point]) -> Array:
    return np.array(places, float).reshape(-1, 2)
