"""`leg_state`: LegDistances and odometry -> LegState, and the person's pose."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import Point, PoseStamped, Vector3
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from sitpaa_ros.geometry import ODOMETRY_AGE, ORIGIN, Pose, PoseHistory
from sitpaa_ros.legs.person import Person
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.messages.following import odometry_of, ranges_of
from sitpaa_ros.models.legs import leg_estimator
from sitpaa_ros.msg import LegDistances, LegState
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import pose_message
from sitpaa_ros.nodes.follow_markers import leg_markers

_SILENCE = 1.0  # s


class LegStateNode(SitpaaNode[LegSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("leg_state", LegSettings(), **options)
        self.on_time_jump()
        self._states = self.create_publisher(LegState, "legs/state", 10)
        self._poses = self.create_publisher(PoseStamped, "legs/pose", 1)
        self._markers = self.create_publisher(MarkerArray, "legs/markers", 1)
        if not self.settings.fixed_sensor:
            self.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data)
        self.create_subscription(
            LegDistances, "legs/distances", self._on_distances, qos_profile_sensor_data
        )

    def on_time_jump(self) -> None:
        self._estimator = leg_estimator(self.settings)
        self._odometry, self._frame = PoseHistory(), ""
        self._person, self._heard = Person(-math.inf), -math.inf

    def health(self) -> Mapping[str, Health]:
        fault = None
        if self.now() - self._heard > _SILENCE:
            fault = "nothing comes on legs/distances; see uwb_ranging"
        elif not math.isfinite(self._person.position[0]):
            fault = self._person.reason
        return {"legs": Health(fault, {"shadow": f"{self._person.shadow:.2f}"})}

    def _on_odometry(self, message: Odometry) -> None:
        t, pose, self._frame = odometry_of(message)
        self._odometry.add(t, pose)

    def _on_distances(self, message: LegDistances) -> None:
        ranges, fixed = ranges_of(message), self.settings.fixed_sensor
        robot = ORIGIN if fixed else self._odometry.at(ranges.t, ODOMETRY_AGE)
        person = self._person = self._estimator.step(ranges, robot)
        frame = message.header.frame_id if fixed else self._frame
        stamp = Header(stamp=message.header.stamp, frame_id=frame)
        self._states.publish(state_message(stamp, person))
        self._heard = self.now()

        x, y = person.position
        if robot is None or not math.isfinite(x):
            return
        if self._poses.get_subscription_count():
            facing_away = Pose(x, y, math.atan2(y - robot.y, x - robot.x))
            self._poses.publish(PoseStamped(header=stamp, pose=pose_message(facing_away)))
        if self._markers.get_subscription_count():
            self._markers.publish(leg_markers(stamp, person))


def state_message(stamp: Header, person: Person) -> LegState:
    (x, y), (vx, vy) = person.position, person.velocity
    return LegState(
        header=stamp,
        state=int(person.state),
        probabilities=person.probabilities,
        position=Point(x=x, y=y),
        velocity=Vector3(x=vx, y=vy),
        covariance=person.covariance,
        age=person.age,
        shadow=person.shadow,
        reason=person.reason,
    )
