"""`follower`: the person's state, odometry and optional sensors -> cmd_vel and a status."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import Point, Pose
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from visualization_msgs.msg import MarkerArray

from sitpaa_ros import msg
from sitpaa_ros.follow.follower import TICK, Follower
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.supervisor import top
from sitpaa_ros.follow.warm_up import warm_up
from sitpaa_ros.messages import seconds
from sitpaa_ros.messages.following import (
    RadarFrames,
    odometry_of,
    people_of,
    person_of,
    scan_of,
    sighting_of,
)
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.controls import Controls
from sitpaa_ros.nodes.convert import header, pose_message, stamp
from sitpaa_ros.nodes.follow_markers import follower_markers
from sitpaa_ros.nodes.latches import Latches
from sitpaa_ros.nodes.qos import DEEP, LATCHED
from sitpaa_ros.nodes.velocity import VelocityOutput
from sitpaa_ros.tracking.people import People

_REPEAT = 0.15  # s after which an unchanged command is sent again
_GONE_QUIET = "nothing of use comes on {}; its last restrictions stay"
_LIVE = ("desired_distance", "max_speed", "max_turn_rate", "halt_distance", "creep_distance")


class FollowerNode(SitpaaNode[FollowerSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("follower", FollowerSettings(), live=_LIVE, **options)
        settings = self.settings
        warm_up()
        self.follower = Follower(settings, self._on_decision)
        self._command, self._sent = self.follower.command, -math.inf
        self._radar = RadarFrames()

        self._output = VelocityOutput(self, settings.enable_stamped_cmd_vel, settings.base_frame)
        self._status = self.create_publisher(msg.FollowerStatus, "follower/status", 10)
        self._posture = self.create_publisher(msg.PostureState, "posture", 10)
        self._markers = self.create_publisher(MarkerArray, "follower/markers", 1)
        self.create_publisher(Pose, "follower/scanner", LATCHED).publish(
            pose_message(settings.scanner)
        )
        self._latches = Latches(self, self.follower)
        self._controls = Controls(self, self.follower)
        for kind, topic, callback in (
            (Odometry, "odom", self._on_odometry),
            (LaserScan, "scan", self._on_scan),
            (msg.PostureState, "acoustic/posture", self._on_acoustic),
            (msg.People, "people", self._on_people),
        ):
            self.create_subscription(kind, topic, callback, qos_profile_sensor_data)
        self._bare_states = self.create_subscription(
            msg.LegState, "legs/state", self._on_legs, qos_profile_sensor_data
        )
        # A frame is a burst of one message for each person.
        self.create_subscription(msg.PostureState, "radar/posture", self._on_radar, DEEP)
        self.every(TICK, lambda: self.follower.tick(self.now()))

    def on_settings(self) -> None:
        self.follower.settings = self.settings

    def stop(self) -> None:
        self._output.close(self.now())

    def health(self) -> Mapping[str, Health]:
        now, inputs = self.now(), self.follower.inputs
        defect = top(event for event in self.follower.events(now) if event.reason.is_a_defect)
        ages = {f"age of {topic}": f"{age:.2f}" for topic, age in inputs.ages(now).items()}
        setback, gap = self.follower.setback, self.follower.planner.gap
        lost = [f"{source}/posture" for source in inputs.lost_sensors(now)]
        return {
            "inputs": Health(defect.explanation if defect else None, ages),
            "cmd_vel": Health(self._output.mismatch()),
            "optional sensors": Health(_GONE_QUIET.format(" and ".join(lost)) if lost else None),
            "following": Health(
                setback and setback.text, {"gap (m)": f"{gap:.2f}"}, is_a_warning=True
            ),
            "falls": Health(Reason.FALL.text if self.follower.alarm.raised else None),
            "latches": self._latches.health(),
        }

    def _on_odometry(self, message: Odometry) -> None:
        self.follower.add_odometry(self.now(), odometry_of(message))

    def _on_scan(self, message: LaserScan) -> None:
        self.follower.add_scan(self.now(), scan_of(message))

    def _on_people(self, message: msg.People) -> None:
        if self._bare_states:  # `people` holds the same leg states, and more
            self.destroy_subscription(self._bare_states)
            self._bare_states = None
        self.follower.add_people(self.now(), people_of(message))

    def _on_legs(self, message: msg.LegState) -> None:
        self.follower.add_people(self.now(), People(person_of(message), message.header.frame_id))

    def _on_acoustic(self, message: msg.PostureState) -> None:
        self.follower.add_acoustic(self.now(), seconds(message.header.stamp), sighting_of(message))

    def _on_radar(self, message: msg.PostureState) -> None:
        if report := self._radar.add(message):
            self.follower.add_radar(self.now(), report)

    def _on_decision(self, now: float, answers_a_round: bool) -> None:
        before, command = self._command, self.follower.command
        if not answers_a_round and command == before and 0 <= now - self._sent < _REPEAT:
            return
        self._output.send(now, command.v, command.w)
        self._command, self._sent = command, now
        self._latches.update(now)
        self._report(now)

    def _report(self, now: float) -> None:
        command, inputs = self._command, self.follower.inputs
        made = header(now, inputs.frame)
        status = msg.FollowerStatus(
            header=made,
            mode=int(command.mode),
            reason=command.reason.code,
            explanation=command.explanation,
            v=command.v,
            w=command.w,
            gap=float(self.follower.planner.gap),
            legs_stamp=stamp(max(inputs.people.wearer.t, 0.0)),
        )
        self._status.publish(status)
        if self._posture.get_subscription_count():
            x, y = inputs.people.wearer.position
            fused = inputs.postures.fused(now)._asdict() | {"position": Point(x=x, y=y)}
            del fused["height"]
            self._posture.publish(msg.PostureState(header=made, source="fused", **fused))
        if inputs.frame and self._markers.get_subscription_count():
            self._markers.publish(follower_markers(made, self.follower))
