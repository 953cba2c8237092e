"""Getting out of the way of a person who comes back through a narrow place."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.hazards import hazards
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN
from sitpaa_ros.follow.planning import bays
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.motion import receding
from sitpaa_ros.follow.planning.wake import SPACING
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.view import View, span

_LONGEST_RETREAT = round(5.0 / SPACING)  # points of the wake
_AIM = 3  # of those, to the one that it steers at
_NOTICE = 3.5  # m within which it sees to someone who walks towards it
_COMING = 0.15  # m/s
_STEP = 0.3  # m; a shuffle brings nobody this much nearer
_UP_CLOSE, _AT_ITS_SIDE = 0.63, 0.37  # m beyond the robot's reach
_NOT_FLEEING = 1.3  # m; it waits here for someone who has stopped coming
_PASSED = 4.0  # s after they last came or stood close, when it takes them to want nothing more
_HIPS = 0.33  # m from the middle of someone who passes to the robot's side
_WIDE_BERTH, _HESITATION = 0.12, 1.5  # m more for someone who has stood before it for so many s
_STRIDE = 0.6  # m by which their foot may come nearer while it moves
_TO_SPARE = 0.03  # m, so that noise does not start it again


class Step(NamedTuple):
    aim: Point
    gear: int
    metres: float  # that it may drive in this gear; with none, it only turns


class GivingWay:
    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        self.step: Step | None = None  # None unless the robot is in their way
        self.is_cornered = False  # it is in their way, and has nowhere to go
        self._berth = 0.0
        self._wanted = -math.inf  # when they last showed that they want to pass
        self._stand = -math.inf, (math.inf, math.inf)  # since when they have stood, and where

    def see(self, inputs: Inputs, settings: FollowerSettings, *, walks: bool) -> None:
        person, robot, guide = inputs.people.wearer, inputs.robot, self._guide
        distance, away = math.dist(person.position, robot[:2]), receding(person, robot[:2])
        came = math.dist(guide.goal, robot[:2]) - distance
        spare, has_begun = distance - settings.reach, self._wanted > -math.inf
        close = spare < _AT_ITS_SIDE or (spare < _UP_CLOSE and (has_begun or came > _STEP))
        comes = walks and away < -_COMING and distance < _NOTICE
        if (comes or close) and (guide.sight.in_view or has_begun):
            self._wanted = person.t
        leaves = walks and away > _COMING and not close
        if (
            leaves
            or person.t - self._wanted > _PASSED
            or not (settings.give_way and inputs.has_scanner)
        ):
            self._end()
            return
        if not math.dist(self._stand[1], person.position) < _STEP or self.step:
            self._stand = person.t, person.position
        if close and person.t - self._stand[0] > _HESITATION:
            self._berth = _WIDE_BERTH
        self._plan(inputs, settings)
        if self.step and not walks and distance > _NOT_FLEEING:
            self.step = self.step._replace(metres=0.0)

    def _end(self) -> None:
        self.step = None
        self._wanted, self._berth, self.is_cornered = -math.inf, 0.0, False

    def _plan(self, inputs: Inputs, settings: FollowerSettings) -> None:
        person, robot, guide = inputs.people.wearer.position, inputs.robot, self._guide
        wake = [robot[:2], *list(guide.wake.places)[1:_LONGEST_RETREAT]]
        around = guide.survey([*wake, person], hazards(inputs, settings, giving_way=True), settings)
        to_pass = settings.half_width + _HIPS + self._berth
        if not bays.blocks(around.walls, *robot[:2], to_pass - _TO_SPARE * (self.step is None)):
            self.step, self.is_cornered = None, False
            return
        needs = bays.Needs(
            settings.half_width + 1.5 * MARGIN, to_pass + _TO_SPARE, settings.min_distance + _STRIDE
        )
        count, x, y = bays.nearest_bay(
            np.array(wake), robot.yaw, np.array(person, float), *around, needs
        )
        self.is_cornered = count < 0
        if self.is_cornered:
            self.step = None
            return
        view, step = inputs.map.view, Step((x, y), 1, math.dist(robot[:2], (x, y)) + MARGIN)
        if count > 0:
            aim = wake[: _AIM + 1][-1]
            sees_behind = _is_free(view, robot, robot.to_parent(-1.0, 0.0), settings) is not None
            backwards = settings.back_out and sees_behind and robot.to_child(*aim)[0] < 0
            step = Step(aim, -1 if backwards else 1, SPACING * (count + 1))
        # The map may be old. The robot turns meanwhile, which brings the place into view.
        self.step = step if _is_free(view, robot, step.aim, settings) else step._replace(metres=0.0)


def _is_free(view: View, robot: Pose, place: Point, settings: FollowerSettings) -> bool | None:
    """Tell whether the newest scan shows the way there to be free; None if it does not look."""
    distance, least, _ = span(view, *map(float, place), settings.half_width)
    return None if math.isnan(least) else least > min(distance, settings.half_width)
