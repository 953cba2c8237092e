"""The planner for one spell of driving: along the person's trail, until the robot parks."""

from __future__ import annotations

import math
from collections import deque

from sitpaa_ros.follow.hazards import least_distance
from sitpaa_ros.follow.limiter import Room, safe_speed
from sitpaa_ros.follow.lurch import LurchWatch
from sitpaa_ros.follow.motion import Smoother, steer, wanted_speed
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.trail import Trail
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState, Person, Point
from sitpaa_ros.tracking.people import People

_LOOKAHEAD, _LOOKAHEAD_TIME = 0.35, 0.25  # m, and s at the present speed
_LOOKAHEAD_PER_METRE, _MOST_DOUBT = 0.25, 0.35  # m for each m beyond the gap, and at most
_ARRIVAL_DISTANCE, _ARRIVAL_ANGLE = 0.06, 0.15  # m, rad
_COMING_BACK, _LEAVING = 0.25, 0.1  # m/s towards the robot, and away
_BODY_LENGTH = 2.0  # m
_INTO_CORNERS, _HALF_A_STEP = 0.7, 0.32  # a share, and s
_SLACK = 0.05  # m under the limiter's room, so that noise does not strike it
_CORNER_RESERVE = 0.3  # m more while they walk, which a corner eats up as it shortens the gap
_ROLLING = 0.08  # m/s, so that it slows for that and need not stop
_LONGEST_ROUND = 0.25  # s
_STALL_TIME = 2.0  # s
_BLIND_SPEED = 0.3  # m/s, which is usual for a vehicle that cannot detect people
_SIDE_DOUBT = 0.02  # a probability
_PROBE_TIME, _PROBE_RATE = 0.7, 1.0  # s, rad/s


class SideProbe:
    """Two antennas cannot tell ahead from behind until they turn, so in doubt the robot turns."""

    def __init__(self) -> None:
        self._left, self._way = _PROBE_TIME, 0.0

    def turn_rate(self, people: People, bearing: float, dt: float) -> float:
        """Return zero unless it is probing. It tries once for each doubt."""
        if people.other_side < _SIDE_DOUBT:
            self._left, self._way = _PROBE_TIME, 0.0
            return 0.0
        self._left -= dt
        self._way = self._way or math.copysign(1.0, bearing)
        return self._way * _PROBE_RATE * (self._left > 0)


class Pursuit:
    def __init__(self, person: Person, robot: Pose, trail: Trail, probe: SideProbe) -> None:
        self.command = Smoother()
        self.goal = person.position
        self.arrived = False
        self.hindrance: Reason | None = None  # why it wants no speed
        self._trail, self._probe = trail, probe
        self._t, self._lurches = person.t - 0.1, LurchWatch()
        self._paces: deque[tuple[float, float]] = deque()
        self._progress = person.t, robot

    def head_for(self, place: Point) -> None:
        """The goal moves only while they walk: who falls lies from there on."""
        self.goal = place
        self._trail.extend(place)

    def step(
        self, people: People, robot: Pose, room: Room, walking: bool, settings: FollowerSettings
    ) -> None:
        """Advance to the person's time."""
        person, command, place = people.wearer, self.command, robot[:2]
        dt, self._t = min(person.t - self._t, _LONGEST_ROUND), person.t
        reserve = _CORNER_RESERVE if walking else _SLACK
        gap = max(settings.desired_distance, least_distance(people, settings) + reserve)
        distance = min(math.dist(place, person.position), math.dist(place, self.goal))
        # By UWB alone, the gap is a body's length wider anyway.
        feet = self._lurches.see(person) if people.unwitnessed < math.inf else None
        distance = min(distance, math.dist(place, feet) if feet else math.inf)
        excess, receding = distance - gap, _receding(person, robot)

        aim = self._aim(robot, distance - settings.desired_distance)
        bearing = math.atan2(aim[1], aim[0])
        turn_rate, allowed = steer(aim, command.v, settings)
        pace = self._pace(person, receding) if walking and not feet else 0.0
        speed = min(
            max(wanted_speed(excess, pace, settings), _ROLLING * (pace > _ROLLING)), allowed
        )
        if person.shadow and people.unwitnessed > _LONGEST_ROUND:
            speed = min(speed, _BLIND_SPEED)  # the shadow may be somebody in the way
        there, aligned = not walking and excess < _ARRIVAL_DISTANCE, abs(bearing) < _ARRIVAL_ANGLE
        if there or (aligned and speed == command.v == 0):
            speed, turn_rate = 0.0, 0.0 if aligned else turn_rate

        comes_back = self._comes_back(person, receding, distance)
        self.hindrance = Reason.AT_DISTANCE if speed == 0 and allowed > 0 else None
        if not comes_back and (probe := self._probe.turn_rate(people, bearing, dt)):
            speed, turn_rate, self.hindrance = 0.0, probe, Reason.FINDING_SIDE
        command.step(
            min(speed, safe_speed(room.metres - _SLACK, settings)), turn_rate, dt, settings
        )
        if feet:
            command.limit(safe_speed(excess, settings))
        if comes_back:
            command.limit(0.0)
            self.hindrance = Reason.PERSON_APPROACHING
        stalled = self._stalled(person.t, robot, walking, settings)
        self.arrived = (command.v == 0 and there and abs(command.w) < 0.1 and aligned) or stalled

    def _aim(self, robot: Pose, beyond: float) -> Point:
        """The farther off the person is, the more a crumb's bearing is in doubt."""
        doubt = min(_LOOKAHEAD_PER_METRE * max(beyond, 0.0), _MOST_DOUBT)
        lookahead = _LOOKAHEAD + _LOOKAHEAD_TIME * self.command.v + doubt
        return robot.to_child(*self._trail.aim(robot[:2], self.goal, lookahead))

    def _pace(self, person: Person, receding: float) -> float:
        """Return the speed that keeps up. Round a corner, that is more than the person recedes."""
        self._paces.append(
            (person.t, receding + _INTO_CORNERS * (math.hypot(*person.velocity) - receding))
        )
        while person.t - self._paces[0][0] > _HALF_A_STEP:
            self._paces.popleft()
        # The knees surge at each step, and two samples half a step apart cancel that.
        return (self._paces[0][1] + self._paces[-1][1]) / 2

    def _comes_back(self, person: Person, receding: float, distance: float) -> bool:
        """This lasts while they walk and do not leave, so that noise cannot nudge the robot on.

        Nearby it lasts until they walk away: they may have fallen, and lie below a scan.
        """
        walks = person.state == LegState.WALKING
        if self.hindrance is Reason.PERSON_APPROACHING and (walks or distance < _BODY_LENGTH):
            return not (walks and receding >= _LEAVING)
        return receding < -_COMING_BACK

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
