"""One spell of driving: along the route to the person, until the robot parks."""

from __future__ import annotations

import math

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import Hazards, room_ahead, safe_speed
from sitpaa_ros.follow.planning.giving_way import Step
from sitpaa_ros.follow.planning.guide import Guide
from sitpaa_ros.follow.planning.motion import Smoother, receding, steer
from sitpaa_ros.follow.planning.oncoming import Oncoming
from sitpaa_ros.follow.planning.pacing import ROLLING, SLACK, Pacing
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.planning.steering import Steering
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose

_ARRIVAL_DISTANCE, _ARRIVAL_ANGLE = 0.06, 0.15  # m, rad
_NEAR_ENOUGH = 0.4  # m beyond the gap
_TIGHT_TURN = 0.7  # rad of heading error from which it turns on the spot while it gives way
_LONGEST_ROUND = 0.25  # s
_PROGRESS, _TURNING = 0.05, 0.1  # m, rad/s
# Seconds without progress: in general, before someone who was found again, and before a guess.
_STALL_TIME, _SECOND_LOOK, _SEARCH_TIME = 2.0, 1.0, 8.0


class Pursuit:
    def __init__(self, inputs: Inputs, guide: Guide) -> None:
        self.command = Smoother()
        self.is_over = False  # it has arrived, or has given up
        self.is_blocked = False
        self.hindrance: Reason | None = None  # why it wants no speed
        self._guide, self._oncoming = guide, Oncoming()
        self._pacing, self._steering = Pacing(guide), Steering(self.command)
        self._t = inputs.people.wearer.t - 0.1
        self._progress = inputs.people.wearer.t, inputs.robot
        self._last_held = -math.inf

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
        dt, wish = self._advance(inputs), self._pacing.wish(route, inputs, walking, settings)
        if guide.goal_is_sure:
            self._oncoming.see_track(people, receding(people.wearer, route.corner), wish.distance)
        else:
            self._oncoming.see_ranges(people, command.speed)

        has_a_way = len(route.points) > 1
        aim = self._steering.aim(route, inputs, wish, settings)
        aim = robot.to_child(*(aim if has_a_way else guide.goal))
        if wish.excess > _ARRIVAL_DISTANCE and inputs.has_scanner:
            aim = self._steering.unblocked(aim, 1, robot, known, settings)
        bearing = math.atan2(aim[1], aim[0])
        turn_rate, allowed = steer(aim, command.speed, settings)
        speed = min(wish.speed * self._steering.dodge.pace, allowed)
        there = not walking and wish.excess < _ARRIVAL_DISTANCE
        aligned = abs(bearing) < _ARRIVAL_ANGLE
        if there or (aligned and speed == command.speed == 0):
            speed, turn_rate = 0.0, 0.0 if aligned else turn_rate

        self.hindrance = self._why_not(route, wish.excess) if speed == 0 and allowed > 0 else None
        may_probe = not (self._oncoming.comes or guide.whereabouts)
        if may_probe and (probe := guide.probe.turn_rate(people, bearing, dt)):
            speed, turn_rate, self.hindrance = 0.0, probe, Reason.FINDING_SIDE
        room = room_ahead(known, robot, command.arc, settings).metres
        command.step(1, min(speed, safe_speed(room - SLACK, settings)), turn_rate, dt, settings)
        if self._oncoming.comes:
            command.limit(0.0)
            self.hindrance = Reason.PERSON_APPROACHING
        rests = there and aligned and command.speed == 0 and abs(command.w) < _TURNING
        self._judge(robot, wish.excess > _NEAR_ENOUGH, walking, rests, settings)

    def give_way(
        self, step: Step, inputs: Inputs, known: Hazards, settings: FollowerSettings
    ) -> None:
        dt, robot, command = self._advance(inputs), inputs.robot, self.command
        x, y = self._steering.unblocked(
            robot.to_child(*step.aim), step.gear, robot, known, settings
        )
        turn_rate, allowed = steer(
            (step.gear * x, step.gear * y), command.speed, settings, _TIGHT_TURN
        )
        speed = min(settings.give_way_speed, allowed, safe_speed(step.metres, settings))
        command.step(step.gear, speed, turn_rate, dt, settings)
        self.hindrance, self.is_blocked, self.is_over = Reason.GIVING_WAY, False, False
        self._progress, self._oncoming.comes = (self._t, robot), True

    def _advance(self, inputs: Inputs) -> float:
        dt, self._t = inputs.people.wearer.t - self._t, inputs.people.wearer.t
        return min(dt, _LONGEST_ROUND)

    def _why_not(self, route: Route, excess: float) -> Reason:
        if self._steering.dodge.pace == 0:
            return Reason.BYSTANDER
        return Reason.AT_DISTANCE if excess < _NEAR_ENOUGH else route.obstruction

    def _judge(
        self, robot: Pose, is_far: bool, walking: bool, rests: bool, settings: FollowerSettings
    ) -> None:
        """A job that gets nowhere ends, so that the robot cannot set off long after."""
        if (walking and not is_far) or math.dist(robot[:2], self._progress[1][:2]) > _PROGRESS:
            self._progress = self._t, robot
        stalled = self._t - self._progress[0]
        if abs(self.command.w) > _TURNING:
            stalled -= math.pi / settings.max_turn_rate
        held_up = is_far and self.command.speed < ROLLING and not self._oncoming.comes
        self.is_blocked = held_up and (self.is_blocked or stalled > _STALL_TIME)
        self._last_held = self._t if held_up else self._last_held
        if stalled >= settings.retry_time:
            self.is_over = True
        elif self._t - self._last_held < _STALL_TIME:  # the way may just have cleared
            self.is_over = False
        elif self._guide.whereabouts:
            self.is_over = stalled >= _SEARCH_TIME
        elif rests:
            self.is_over = self._guide.goal_is_sure or stalled >= _SECOND_LOOK
        else:
            self.is_over = stalled >= _STALL_TIME
