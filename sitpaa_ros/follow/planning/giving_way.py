"""Getting out of the way of a person who comes back through a narrow place."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN
from sitpaa_ros.follow.planning import bays
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.motion import receding
from sitpaa_ros.follow.planning.wake import SPACING
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.person import NOWHERE, Point
from sitpaa_ros.tracking.view import View, span

_LONGEST_RETREAT = round(5.0 / SPACING)  # points of the wake
_AIM = 3  # of those, to the one that it steers at
_NOTICE = 3.5  # m within which it sees to someone who walks towards it
_COMING = 0.15  # m/s
_STEP = 0.3  # m; a shuffle brings nobody this much nearer
# Metres beyond the robot's reach, within which someone wants to pass: once they have shown that,
# after a step towards it, and in any case.
_WAITING, _UP_CLOSE, _AT_ITS_SIDE = 0.63, 0.53, 0.39
_NOT_FLEEING = 1.3  # m; it waits here for someone who has stopped coming
_PASSED = 4.0  # s after they last came or stood close, when it takes them to want nothing more
_HIPS = 0.33  # m from the middle of someone who passes to the robot's side
_WIDE_BERTH, _HESITATION = 0.1, 1.2  # m more for someone who has stood before it for so many s
_STRIDE = 0.6  # m by which their foot may come nearer while it moves
_SHORT_CUT = 0.6  # m
_MEMORY = 40  # rounds
_TO_SPARE = 0.04  # m, so that noise does not start it again


class Step(NamedTuple):
    aim: Point
    gear: int
    metres: float  # that it may drive in this gear; with none, it only turns


class GivingWay:
    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        self.step: Step | None = None  # None unless the robot is in their way
        self.is_cornered = False  # it is in their way, and has nowhere to go
        self._places: deque[Point] = deque(maxlen=_MEMORY)  # where they were shown
        self._wanted = -math.inf  # when they last showed that they want to pass
        self._rest = math.inf, NOWHERE  # since when the robot has not moved, and where
        self._tries = 0  # how often they have stood before it and not passed

    def see(self, inputs: Inputs, settings: FollowerSettings, *, walks: bool) -> None:
        person, robot, sight = inputs.people.wearer, inputs.robot[:2], self._guide.sight
        has_begun = self._wanted > -math.inf
        if sight.in_view:
            self._places.append(sight.last.position)
        if not (settings.give_way and inputs.has_scanner and (sight.in_view or has_begun)):
            return
        place = self._places[-1]
        distance = math.dist(place, robot) if sight.in_view else self._guide.range
        came = max(math.dist(one, robot) for one in self._places) - distance
        spare, away = distance - settings.reach, receding(person, robot) * sight.is_shown
        close = spare < (_WAITING if has_begun else _UP_CLOSE if came > _STEP else _AT_ITS_SIDE)
        if close or (walks and away < -_COMING and came > _STEP / 2 and distance < _NOTICE):
            self._wanted = person.t
        if (walks and away > _COMING and not close) or person.t - self._wanted > _PASSED:
            self.step, self.is_cornered, self._wanted, self._tries = None, False, -math.inf, 0
            return
        if not (close and math.dist(self._rest[1], robot) < _TO_SPARE):
            self._rest = person.t, robot
        elif person.t - self._rest[0] > _HESITATION * (1 + (self.step is not None)):
            self._rest, self._tries = (person.t, robot), self._tries + 1
        self._plan(inputs, place, settings)
        if self.step and not walks and distance > _NOT_FLEEING:
            self.step = self.step._replace(metres=0.0)

    def _plan(self, inputs: Inputs, person: Point, settings: FollowerSettings) -> None:
        robot, guide = inputs.robot, self._guide
        wake = self._retreat(robot[:2], person)
        around = guide.survey(inputs, [*wake, person], settings)
        to_pass = settings.half_width + _HIPS + _WIDE_BERTH * min(self._tries, 2)
        if not bays.blocks(
            around.walls, robot.x, robot.y, to_pass - _TO_SPARE * (self.step is None)
        ):
            self.step, self.is_cornered = None, False
            return
        needs = bays.Needs(
            settings.half_width + 1.5 * MARGIN, to_pass + _TO_SPARE, settings.min_distance + _STRIDE
        )
        walls, clearance, floor = around
        count, x, y = bays.nearest_bay(
            np.array(wake), robot.yaw, np.array(person, float), walls, clearance, floor, needs
        )
        if (
            count < 0
            and math.dist(wake[: _AIM + 1][-1], person) > math.dist(wake[0], person) + SPACING
        ):
            count = _AIM  # farther back, there may be one
        self.is_cornered = count < 0
        if self.is_cornered:
            self.step = None
            return
        view, step = inputs.map.view, Step((x, y), 1, math.dist(robot[:2], (x, y)) + MARGIN)
        if count > 0:
            aim = wake[: _AIM + 1][-1]
            sees_behind = _is_watched(view, robot.to_parent(-1.0, 0.0), settings)
            is_driven = math.dist(robot[:2], wake[1]) < _STEP
            backwards = settings.back_out and sees_behind and is_driven
            backwards &= robot.to_child(*aim)[0] < 0
            step = Step(aim, -1 if backwards else 1, SPACING * (count + 1))
        # The limiter keeps it off what the scan shows there; turning brings the place into view.
        self.step = step if _is_watched(view, step.aim, settings) else step._replace(metres=0.0)

    def _retreat(self, robot: Point, person: Point) -> list[Point]:
        """Return the wake, less a step aside or a loop nearby that would lead towards them."""
        places, apart = list(self._guide.wake.places)[1:_LONGEST_RETREAT], math.dist(robot, person)
        detours = (
            count
            for count, place in enumerate(places, start=1)
            if math.dist(place, person) < apart and math.dist(place, robot) < _SHORT_CUT
        )
        return [robot, *places[max(detours, default=0) :]]


def _is_watched(view: View, place: Point, settings: FollowerSettings) -> bool:
    """Tell whether the newest scan reaches out towards a place."""
    distance, least, _ = span(view, float(place[0]), float(place[1]), settings.half_width)
    return least > min(distance, settings.half_width)
