"""Everything known that the robot must not touch, in the limiter's terms."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import Discs, Fence
from sitpaa_ros.follow.postures import is_down
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.tracking.people import People

_KNEES, _FEET, _STRIDE, _LYING = 0.25, 0.33, 0.45, 1.0  # m round a person's centre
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
    return max(settings.min_distance, hidden + settings.robot_radius + _KNEES)


def hazards(inputs: Inputs, settings: FollowerSettings) -> list[Discs | Fence]:
    people, wearer, robot = inputs.people, inputs.people.wearer, inputs.robot[:2]
    # A fence, as the wearer may be at their mirror image, and may have stopped at the last range.
    coasted = wearer.age * math.hypot(*wearer.velocity)
    room = math.dist(wearer.position, robot) - coasted - least_distance(people, settings)
    others = people.bystanders or ()
    upright = [one.position for one in others] + [spot.position for spot in inputs.postures.others]
    walking = [
        (x + vx * ahead, y + vy * ahead)
        for _, (x, y), (vx, vy), _, has_moved in others
        for ahead in _FORESIGHT
        if has_moved and math.hypot(vx, vy) > _WALKS
    ]
    down = [spot.position for spot in inputs.postures.others if is_down(spot)]
    return [
        Fence(robot, room, Reason.AT_DISTANCE),
        Discs(np.array(upright), _FEET, Reason.BYSTANDER),
        Discs(np.array(walking), _STRIDE, Reason.BYSTANDER),
        Discs(np.array(down), _LYING, Reason.BYSTANDER),
        Discs(inputs.obstacles, 0.0, Reason.OBSTACLE),
    ]
