"""How near to the person the robot means to come, and how fast."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from sitpaa_ros.follow.hazards import least_distance
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import safe_speed
from sitpaa_ros.follow.planning.doorways import Berth
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.motion import receding, wanted_speed
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.person import Person

SLACK = 0.05  # m under the limiter's room, so that noise does not strike it
ROLLING = 0.08  # m/s, so that it slows for a corner and need not stop
_CORNER_RESERVE = 0.3  # m more while they walk, which a corner eats up as it shortens the gap
_INTO_CORNERS, _HALF_A_STEP = 0.7, 0.32  # a share, and s
_WALLS = 0.4  # m that walls are taken to add to a range
_SHORT_OF_IT = 0.2  # m before the end of a blocked route, or nearer to feet than to knees
_EDGING = 0.15  # m/s, within the usual gap
_BLIND_SPEED = 0.3  # m/s, which is usual for a vehicle that cannot detect people
_BLINK = 0.25  # s


class Wish(NamedTuple):
    distance: float  # m to the person
    excess: float  # m of those that the robot is still to drive
    speed: float


class Pacing:
    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        self._paces: deque[tuple[float, float]] = deque()
        self._berth: Berth | None = None

    def wish(self, route: Route, inputs: Inputs, walking: bool, settings: FollowerSettings) -> Wish:
        guide, person = self._guide, inputs.people.wearer
        gap = self._gap(route, inputs, walking, settings)
        distance, excess = (
            self._to_a_guess(route, inputs, gap)
            if guide.whereabouts
            else self._to_the_goal(inputs, gap, walking)
        )
        away, pace = receding(person, route.corner), 0.0
        if walking and guide.goal_is_sure:
            pace = self._pace(person, away)
        if excess < -_CORNER_RESERVE:  # they are passing close by, and turn no corner
            pace = min(pace, away)
        speed = max(wanted_speed(excess, pace, settings), ROLLING * (pace > ROLLING))
        return Wish(distance, excess, min(speed, self._caution(route, inputs, distance, settings)))

    def _gap(
        self, route: Route, inputs: Inputs, walking: bool, settings: FollowerSettings
    ) -> float:
        guide = self._guide
        if walking or guide.whereabouts:
            self._berth = None
        elif self._berth is None:
            self._berth = guide.doorways.berth(route, guide.goal, settings)
        least = least_distance(inputs.people, settings) + (_CORNER_RESERVE if walking else SLACK)
        if not self._berth:
            return max(settings.desired_distance, least)
        door, past = self._berth
        beyond = min(math.dist(door, one) for one in (guide.goal, inputs.people.wearer.position))
        return max(beyond - past, least)

    def _to_the_goal(self, inputs: Inputs, gap: float, walking: bool) -> tuple[float, float]:
        """They are in sight, so whatever seems to stand in between may be their own body."""
        place, feet = inputs.robot[:2], self._guide.situation.feet
        distance = min(
            math.dist(place, inputs.people.wearer.position), math.dist(place, self._guide.goal)
        )
        if feet and not walking:
            distance = min(distance, math.dist(place, feet) + _SHORT_OF_IT)
        return distance, distance - gap

    def _to_a_guess(self, route: Route, inputs: Inputs, gap: float) -> tuple[float, float]:
        """It goes to look while the trail leads on, or the ranges say that they are farther off."""
        guide = self._guide
        onward = _WALLS if guide.trail.crumbs else min(guide.range - gap, route.gap) - _WALLS
        excess = max(route.gap - gap, onward)
        if not guide.is_hidden:  # they may be lying where they are tracked
            excess = min(excess, math.dist(inputs.robot[:2], inputs.people.wearer.position) - gap)
        return route.gap, excess

    def _pace(self, person: Person, away: float) -> float:
        """Return the speed that keeps up. Round a corner, that is more than the person recedes."""
        self._paces.append((person.t, away + _INTO_CORNERS * (math.hypot(*person.velocity) - away)))
        while person.t - self._paces[0][0] > _HALF_A_STEP:
            self._paces.popleft()
        # The knees surge at each step, and two samples half a step apart cancel that.
        return (self._paces[0][1] + self._paces[-1][1]) / 2

    def _caution(
        self, route: Route, inputs: Inputs, distance: float, settings: FollowerSettings
    ) -> float:
        """Return the top speed for what the limiter does not know."""
        people, guide, limits = inputs.people, self._guide, [math.inf]
        if guide.blind_corner.is_ahead:
            limits.append(0.0)
        if not route.reaches:
            limits.append(safe_speed(route.length - _SHORT_OF_IT, settings))
        if self._berth and distance < settings.desired_distance:
            limits.append(_EDGING)
        if guide.whereabouts:  # they may be just round the corner
            limits.append(max(guide.range - settings.desired_distance, _EDGING))
        if people.wearer.shadow and people.unwitnessed > _BLINK:
            limits.append(_BLIND_SPEED)  # the shadow may be somebody in the way
        return min(limits)
