"""One spell of driving: along the route to the person, until the robot parks."""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.follow.hazards import least_distance
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN, Arc, Hazards, room_ahead, safe_speed
from sitpaa_ros.follow.planning.dodging import Dodge, beside, choose_dodge
from sitpaa_ros.follow.planning.doorways import berth
from sitpaa_ros.follow.planning.giving_way import Step
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.motion import Smoother, receding, steer, wanted_speed
from sitpaa_ros.follow.planning.oncoming import Oncoming
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Person, Point

_LOOKAHEAD, _LOOKAHEAD_TIME = 0.35, 0.25  # m, and s at the present speed
_LOOKAHEAD_PER_METRE, _MOST_DOUBT = 0.25, 0.35  # m for each m beyond the gap, and at most
_ARRIVAL_DISTANCE, _ARRIVAL_ANGLE = 0.06, 0.15  # m, rad
_NEAR_ENOUGH = 0.4  # m beyond the gap
_WALLS = 0.4  # m that walls are taken to add to a range
_INTO_CORNERS, _HALF_A_STEP = 0.7, 0.32  # a share, and s
_SLACK = 0.05  # m under the limiter's room, so that noise does not strike it
_CORNER_RESERVE = 0.3  # m more while they walk, which a corner eats up as it shortens the gap
_ROLLING = 0.08  # m/s, so that it slows for that and need not stop
_EDGING = 0.15  # m/s, within the usual gap
_BLIND_SPEED = 0.3  # m/s, which is usual for a vehicle that cannot detect people
_TIGHT_TURN = 0.7  # rad of heading error from which it turns on the spot while it gives way
_SWERVES = 0.0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7  # rad
_LONGEST_ROUND = 0.25  # s
_STALL_TIME, _SECOND_LOOK, _SEARCH_TIME = 2.0, 1.0, 8.0  # s


class Pursuit:
    def __init__(self, inputs: Inputs, guide: Guide) -> None:
        self.command = Smoother()
        self.is_over = False  # it has arrived, or has given up
        self.is_blocked = False
        self.hindrance: Reason | None = None  # why it wants no speed
        self._guide, self._oncoming = guide, Oncoming()
        self._t = inputs.people.wearer.t - 0.1
        self._paces: deque[tuple[float, float]] = deque()
        self._progress = inputs.people.wearer.t, inputs.robot
        self._dodge = Dodge()
        self._berth: float | None = None

    def follow(
        self,
        route: Route,
        inputs: Inputs,
        known: Hazards,
        walking: bool,
        settings: FollowerSettings,
    ) -> None:
        """Advance to the person's time."""
        people, robot, guide, command = inputs.people, inputs.robot, self._guide, self.command
        person, dt = people.wearer, self._advance(inputs)
        distance, excess = self._excess(route, inputs, walking, settings)
        away = receding(person, route.corner)
        if guide.goal_is_sure:
            self._oncoming.see_track(people, away, distance)
        else:
            self._oncoming.see_ranges(people, command.speed)

        pace = self._pace(person, away) if walking and guide.goal_is_sure else 0.0
        if excess < -_CORNER_RESERVE:  # they are passing close by, and turn no corner
            pace = min(pace, away)
        speed = max(wanted_speed(excess, pace, settings), _ROLLING * (pace > _ROLLING))
        speed = min(speed, self._caution(route, inputs, distance, settings))
        aim = robot.to_child(*self._aim(route, inputs, distance, speed, settings))
        if excess > _ARRIVAL_DISTANCE and inputs.has_scanner:
            aim = self._clear_of(known, aim, 1, robot, settings)
        bearing = math.atan2(aim[1], aim[0])
        turn_rate, allowed = steer(aim, command.speed, settings)
        speed = min(speed * self._dodge.pace, allowed)
        there, aligned = not walking and excess < _ARRIVAL_DISTANCE, abs(bearing) < _ARRIVAL_ANGLE
        if there or (aligned and speed == command.speed == 0):
            speed, turn_rate = 0.0, 0.0 if aligned else turn_rate

        self.hindrance = None
        if speed == 0 and allowed > 0:
            self.hindrance = Reason.AT_DISTANCE if excess < _NEAR_ENOUGH else route.obstruction
        if self._dodge.pace == 0:
            self.hindrance = Reason.BYSTANDER
        if not (self._oncoming.comes or guide.whereabouts) and (
            probe := guide.probe.turn_rate(people, bearing, dt)
        ):
            speed, turn_rate, self.hindrance = 0.0, probe, Reason.FINDING_SIDE
        room = room_ahead(known, robot, command.arc, settings).metres
        command.step(1, min(speed, safe_speed(room - _SLACK, settings)), turn_rate, dt, settings)
        if self._oncoming.comes:
            command.limit(0.0)
            self.hindrance = Reason.PERSON_APPROACHING
        rests = there and aligned and command.speed == 0 and abs(command.w) < 0.1
        self._judge(robot, excess, walking, rests, settings)

    def give_way(
        self, step: Step, inputs: Inputs, known: Hazards, settings: FollowerSettings
    ) -> None:
        dt, robot = self._advance(inputs), inputs.robot
        x, y = self._clear_of(known, robot.to_child(*step.aim), step.gear, robot, settings)
        turn_rate, allowed = steer(
            (step.gear * x, step.gear * y), self.command.speed, settings, _TIGHT_TURN
        )
        speed = min(settings.give_way_speed, allowed, safe_speed(step.metres, settings))
        self.command.step(step.gear, speed, turn_rate, dt, settings)
        self.hindrance, self.is_blocked, self.is_over = Reason.GIVING_WAY, False, False
        self._progress, self._oncoming.comes = (self._t, inputs.robot), True

    def _advance(self, inputs: Inputs) -> float:
        dt, self._t = inputs.people.wearer.t - self._t, inputs.people.wearer.t
        return min(dt, _LONGEST_ROUND)

    def _excess(
        self,
        route: Route,
        inputs: Inputs,
        walking: bool,
        settings: FollowerSettings,
    ) -> tuple[float, float]:
        """Return the metres to the person, and how many of them the robot is still to drive."""
        people, place, guide = inputs.people, inputs.robot[:2], self._guide
        if walking or guide.whereabouts:
            self._berth = None
        elif self._berth is None:
            self._berth = berth(route, guide.wake, guide.sight.things, guide.goal, settings)
        least = least_distance(people, settings) + (_CORNER_RESERVE if walking else _SLACK)
        gap = max(self._berth or settings.desired_distance, least)
        if not guide.whereabouts:  # whatever seems to stand in between may be their own body
            distance = min(math.dist(place, people.wearer.position), math.dist(place, guide.goal))
            feet = guide.situation.feet
            distance = min(
                distance,
                math.dist(place, feet) + _NEAR_ENOUGH / 2 if feet and not walking else math.inf,
            )
            return distance, distance - gap
        distance = route.gap
        # The goal is a guess, so it goes to look while the ranges say that they are farther off.
        onward = (
            _NEAR_ENOUGH
            if guide.trail.crumbs
            else min(guide.range - gap - _WALLS, distance - _NEAR_ENOUGH)
        )
        excess, tracked = max(distance - gap, onward), people.wearer.position
        if not guide.is_hidden:  # they may be lying there
            excess = min(excess, math.dist(place, tracked) - gap)
        return distance, excess

    def _aim(
        self,
        route: Route,
        inputs: Inputs,
        distance: float,
        speed: float,
        settings: FollowerSettings,
    ) -> Point:
        """The farther off the person is, the more a crumb's bearing is in doubt."""
        doubt = min(
            _LOOKAHEAD_PER_METRE * max(distance - settings.desired_distance, 0), _MOST_DOUBT
        )
        lookahead = _LOOKAHEAD + _LOOKAHEAD_TIME * self.command.speed + doubt
        wish, robot = (speed, lookahead), inputs.robot
        self._dodge = choose_dodge(
            route, inputs.walkers, robot, self.command, wish, self._dodge, settings
        )
        if self._dodge.aside:
            return beside(route.points, robot.x, robot.y, lookahead, self._dodge.aside)[:2]
        return (
            route.aim(lookahead, settings.half_width + MARGIN)
            if len(route.points) > 1
            else self._guide.goal
        )

    def _clear_of(
        self, known: Hazards, aim: Point, gear: int, robot: Pose, settings: FollowerSettings
    ) -> Point:
        """Turn the aim a little, where the limiter would not let a slow robot drive straight at it."""
        if self.command.speed > _BLIND_SPEED / 2:
            return aim
        heading = robot.yaw + math.atan2(gear * aim[1], gear * aim[0])
        for turn in _SWERVES:
            room = room_ahead(known, robot._replace(yaw=heading + turn), Arc(gear, 0.0), settings)
            if room.metres > min(2 * _SLACK, math.hypot(*aim) - 2 * MARGIN):
                return Pose(yaw=turn).to_parent(*aim)
            if room.reason is Reason.AT_DISTANCE and not turn:
                break
        return aim

    def _caution(
        self, route: Route, inputs: Inputs, distance: float, settings: FollowerSettings
    ) -> float:
        """Return the top speed for what the limiter does not know."""
        people, guide, limits = inputs.people, self._guide, [math.inf]
        if guide.blind_corner.is_ahead:
            limits.append(0.0)
        if not route.reaches:
            limits.append(safe_speed(route.length - _NEAR_ENOUGH / 2, settings))
        if self._berth and distance < settings.desired_distance:
            limits.append(_EDGING)
        if guide.whereabouts:  # they may be just round the corner
            limits.append(max(guide.range - settings.desired_distance, _EDGING))
        if people.wearer.shadow and people.unwitnessed > _LONGEST_ROUND:
            limits.append(_BLIND_SPEED)  # the shadow may be somebody in the way
        return min(limits)

    def _pace(self, person: Person, away: float) -> float:
        """Return the speed that keeps up. Round a corner, that is more than the person recedes."""
        self._paces.append((person.t, away + _INTO_CORNERS * (math.hypot(*person.velocity) - away)))
        while person.t - self._paces[0][0] > _HALF_A_STEP:
            self._paces.popleft()
        # The knees surge at each step, and two samples half a step apart cancel that.
        return (self._paces[0][1] + self._paces[-1][1]) / 2

    def _judge(
        self, robot: Pose, excess: float, walking: bool, rests: bool, settings: FollowerSettings
    ) -> None:
        """A job that gets nowhere ends, so that the robot cannot set off long after."""
        guide, command, is_far = self._guide, self.command, excess > _NEAR_ENOUGH
        if (walking and not is_far) or math.dist(robot[:2], self._progress[1][:2]) > 0.05:
            self._progress = self._t, robot
        stalled = self._t - self._progress[0]
        if abs(command.w) > 0.1:
            stalled -= math.pi / settings.max_turn_rate
        held_up = is_far and command.speed < _ROLLING and not self._oncoming.comes
        self.is_blocked = held_up and (self.is_blocked or stalled > _STALL_TIME)
        if held_up:
            patience = settings.retry_time
        elif guide.whereabouts:
            patience = _SEARCH_TIME
        else:
            patience = _STALL_TIME if not rests else 0.0 if guide.goal_is_sure else _SECOND_LOOK
        self.is_over = stalled >= patience
