"""Which point to steer at."""

from __future__ import annotations

import math

from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.limiter import MARGIN, Arc, Hazards, room_ahead
from sitpaa_ros.follow.planning.dodging import Dodge, beside, choose_dodge
from sitpaa_ros.follow.planning.motion import Smoother
from sitpaa_ros.follow.planning.pacing import SLACK, Wish
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import Point

_LOOKAHEAD, _LOOKAHEAD_TIME = 0.35, 0.25  # m, and s at the present speed
_LOOKAHEAD_PER_METRE, _MOST_DOUBT = 0.25, 0.35  # m for each m beyond the gap, and at most
_SWERVES, _CRAWL = (0.0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7), 0.15  # rad, and m/s


class Steering:
    def __init__(self, command: Smoother) -> None:
        self.dodge, self._command = Dodge(), command

    def aim(self, route: Route, inputs: Inputs, wish: Wish, settings: FollowerSettings) -> Point:
        """The farther off the person is, the more a crumb's bearing is in doubt."""
        beyond, robot = max(wish.distance - settings.desired_distance, 0), inputs.robot
        doubt = min(_LOOKAHEAD_PER_METRE * beyond, _MOST_DOUBT)
        lookahead = _LOOKAHEAD + _LOOKAHEAD_TIME * self._command.speed + doubt
        self.dodge = choose_dodge(
            route,
            inputs.walkers,
            robot,
            self._command,
            (wish.speed, lookahead),
            self.dodge,
            settings,
        )
        if self.dodge.aside:
            return beside(route.points, robot.x, robot.y, lookahead, self.dodge.aside)[:2]
        return route.aim(lookahead, settings.half_width + MARGIN)

    def unblocked(
        self, aim: Point, gear: int, robot: Pose, known: Hazards, settings: FollowerSettings
    ) -> Point:
        """Turn an aim in the robot's frame a little, where the limiter would not let it set off."""
        if self._command.speed > _CRAWL:
            return aim
        heading = robot.yaw + math.atan2(gear * aim[1], gear * aim[0])
        for turn in _SWERVES:
            room = room_ahead(known, robot._replace(yaw=heading + turn), Arc(gear, 0.0), settings)
            if room.metres > min(2 * SLACK, math.hypot(*aim) - 2 * MARGIN):
                return Pose(yaw=turn).to_parent(*aim)
            if room.reason is Reason.AT_DISTANCE and not turn:
                break
        return aim
