"""One spell of driving: along the person's trail, from when they walk until the robot parks."""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.motion import Smoother, safe_speed, steer, wanted_speed
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.scan import free_distance, nearest_body
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.trail import Trail
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState, Person

_LOOKAHEAD, _LOOKAHEAD_TIME = 0.35, 0.25  # m, and s at the present speed
_LOOKAHEAD_PER_METRE, _MOST_DOUBT = 0.25, 0.35  # m for each m beyond the gap, and at most
_ARRIVAL_DISTANCE, _ARRIVAL_ANGLE = 0.06, 0.15  # m, rad
_COMING_BACK, _LEAVING = 0.25, 0.1  # m/s towards the robot, and away
_OBSTACLE_MARGIN = 0.15  # m
_SCAN_SHORTFALL, _SPOT_SHORTFALL = 0.1, 0.25  # m; both see the near side of the body
_SOMETHING_BETWEEN = 0.5  # m by which another sensor reads nearer than UWB
_INTO_CORNERS, _HALF_A_STEP = 0.7, 0.32  # a share, and s
_SHADOW_MARGIN = 0.35  # m
_ROUND_AGE = 0.25  # s; ranges older than this are late
_STALL_TIME = 2.0  # s


class Pursuit:
    def __init__(self, person: Person, robot: Pose, trail: Trail) -> None:
        self.command = Smoother()
        self.goal = person.position
        self.arrived = False
        self.hindrance: Reason | None = None
        self._trail = trail
        self._t = person.t - 0.1
        self._room = self._speed = 0.0  # at the last round
        self._paces: deque[tuple[float, float]] = deque()
        self._progress = person.t, robot

    def step(self, inputs: Inputs, walking: bool, settings: FollowerSettings) -> None:
        """Advance to the person's time. Only while they are `walking` does the goal move."""
        person, robot = inputs.person, inputs.robot
        dt, self._t = min(person.t - self._t, _ROUND_AGE), person.t
        if walking:
            self.goal = person.position
            self._trail.extend(self.goal)
        command, place = self.command, robot[:2]
        distance, receding = self._nearest_distance(inputs), _receding(person, robot)
        excess = min(distance, math.dist(place, self.goal)) - settings.desired_distance

        # The farther off the person is, the more a crumb's bearing is in doubt.
        doubt = min(_LOOKAHEAD_PER_METRE * max(excess, 0.0), _MOST_DOUBT)
        lookahead = _LOOKAHEAD + _LOOKAHEAD_TIME * command.v + doubt
        aim = robot.to_child(*self._trail.aim(place, self.goal, lookahead))
        turn_rate, allowed = steer(aim, command.v, settings)
        speed = min(
            wanted_speed(excess, self._pace(person, receding) if walking else 0.0, settings),
            allowed,
        )
        there = not walking and excess < _ARRIVAL_DISTANCE
        aligned = abs(math.atan2(aim[1], aim[0])) < _ARRIVAL_ANGLE
        if there or (aligned and speed == command.v == 0):
            speed, turn_rate = 0.0, 0.0 if aligned else turn_rate

        self._room, self.hindrance = self._room_ahead(inputs, distance, receding, settings)
        # Planning a little under the braking limit keeps noise from striking it.
        command.step(min(speed, safe_speed(self._room - 0.05, settings)), turn_rate, dt, settings)
        command.limit(safe_speed(self._room, settings))
        self._speed = command.v
        if speed == 0 and allowed > 0:
            nearer = math.dist(place, person.position) - distance > _SOMETHING_BETWEEN
            self.hindrance = self.hindrance or (Reason.OBSTACLE if nearer else Reason.AT_DISTANCE)
        stalled = self._stalled(person.t, robot, walking, settings)
        self.arrived = (command.v == 0 and there and abs(command.w) < 0.1 and aligned) or stalled

    def coast(self, age: float, settings: FollowerSettings) -> None:
        """While ranges are late, assume that the person stopped dead at the last one."""
        if age > _ROUND_AGE:
            self.command.limit(safe_speed(self._room - self._speed * age, settings))

    def _pace(self, person: Person, receding: float) -> float:
        """Return the speed that keeps up. Round a corner, that is more than the person recedes."""
        self._paces.append(
            (person.t, receding + _INTO_CORNERS * (math.hypot(*person.velocity) - receding))
        )
        while person.t - self._paces[0][0] > _HALF_A_STEP:
            self._paces.popleft()
        # The knees surge at each step, and two samples half a step apart cancel that.
        return (self._paces[0][1] + self._paces[-1][1]) / 2

    def _nearest_distance(self, inputs: Inputs) -> float:
        """A shadow makes UWB read long, so the nearest of all sensors counts."""
        person, place = inputs.person, inputs.robot[:2]
        # Part of a shadow that comes on slowly has been taken for walking.
        distance = math.dist(place, person.position) - _SHADOW_MARGIN * bool(person.shadow)
        distance -= inputs.blackouts.excess(person.t)
        if len(inputs.obstacles):
            seen = nearest_body(inputs.obstacles, place, self._trail.crumbs, person.position)
            distance = min(distance, seen + _SCAN_SHORTFALL)
        spot = inputs.postures.crowd.wearer
        if spot and inputs.postures.fresh("radar", person.t):
            distance = min(distance, math.dist(place, spot.position) + _SPOT_SHORTFALL)
        return distance

    def _room_ahead(
        self, inputs: Inputs, distance: float, receding: float, settings: FollowerSettings
    ) -> tuple[float, Reason | None]:
        """Return the distance in which the robot must be able to stop, and what has used it up."""
        # Noise must not let it nudge forward: this lasts until they stop or leave.
        came_back = self.hindrance is Reason.PERSON_APPROACHING
        walking = inputs.person.state == LegState.WALKING
        by_radar = inputs.postures.crowd.closes_in(inputs.person.t)
        if by_radar or receding < (_LEAVING if came_back and walking else -_COMING_BACK):
            return 0.0, Reason.PERSON_APPROACHING
        room, cause = distance - settings.min_distance, None
        curvature = self.command.w / max(self.command.v, 0.3)
        bystanders = inputs.postures.crowd.outlines()
        for points, reason in (inputs.obstacles, Reason.OBSTACLE), (bystanders, Reason.BYSTANDER):
            if len(points):
                free = free_distance(points, inputs.robot, curvature, settings.robot_radius + 0.03)
                if free - _OBSTACLE_MARGIN < room:
                    room, cause = free - _OBSTACLE_MARGIN, reason
        return room, cause if room < 0.06 else None

    def _stalled(self, t: float, robot: Pose, walking: bool, settings: FollowerSettings) -> bool:
        """An approach that gets nowhere ends, so that the robot cannot set off long after."""
        since, before = self._progress
        if walking or math.dist(robot[:2], before[:2]) > 0.05:
            self._progress = t, robot
            return False
        turning_time = math.pi / settings.max_turn_rate if abs(self.command.w) > 0.1 else 0.0
        return t - since > _STALL_TIME + turning_time


def _receding(person: Person, robot: Pose) -> float:
    """Return the person's own speed away from the robot."""
    (x, y), (vx, vy) = person.position, person.velocity
    return (vx * (x - robot.x) + vy * (y - robot.y)) / max(math.dist((x, y), robot[:2]), 1e-3)
