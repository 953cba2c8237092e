"""Our follower, with Follow-Bench's robot and inputs in place of the tracker."""

import math
import time

from sitpaa_ros.bench.crowds import rules
from sitpaa_ros.bench.crowds.rules import Move, View
from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Odometry
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.tracking.people import People

_CORNERS = (1, 1), (-1, 1), (-1, -1), (1, -1)
_ROOM = 0.05  # m, as they keep among themselves
SETTINGS = FollowerSettings(
    footprint=str([[x * rules.HALF_LENGTH, y * rules.HALF_WIDTH] for x, y in _CORNERS]),
    stride_reach=rules.PERSON_RADIUS + _ROOM,  # these people are discs, without feet
    desired_distance=rules.GAP,
    min_distance=rules.ROBOT_RADIUS + rules.PERSON_RADIUS,
    max_speed=rules.MAX_SPEED,
    max_acceleration=rules.MAX_ACCELERATION,
    braking=rules.MAX_ACCELERATION,
    max_turn_rate=min(rules.MAX_TURN_RATE, 3.0),  # the most that the setting takes
    max_turn_acceleration=rules.MAX_TURN_ACCELERATION,
    reaction_time=rules.STEP,
)
_MOVING = 0.05  # m/s
_COVARIANCE = (1e-4, 0.0, 1e-4)  # the place is true


class Ours:
    def __init__(self) -> None:
        self.follower = Follower(SETTINGS)

    def step(self, view: View) -> Move:
        follower, t, leader = self.follower, view.t, view.leader
        state = LegState.WALKING if math.hypot(*leader.velocity) > _MOVING else LegState.STOPPED
        chances = tuple(float(one == state) for one in LegState)
        wearer = Person(t, state, chances, leader.position, leader.velocity, _COVARIANCE)
        people = People(wearer, unwitnessed=0.0, bystanders=view.bystanders)
        follower.add_odometry(t, Odometry.of(t, view.robot, "odom", view.v, view.w))
        start = time.process_time()
        follower.add_scan(t, view.scan)
        follower.add_people(t, people)
        follower.tick(t)
        cpu = time.process_time() - start
        if t == 0:  # once, so that a follower that disables itself stays so
            follower.assume_enabled()
        command = follower.command
        return Move(
            command.v, command.w, cpu if command.mode.may_move else None, command.reason.name
        )
