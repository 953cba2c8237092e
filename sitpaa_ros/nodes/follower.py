"""`follower`: the person's state, odometry and optional sensors -> cmd_vel and a status."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import Point
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from visualization_msgs.msg import MarkerArray

from sitpaa_ros.follow.follower import Command, Follower
from sitpaa_ros.follow.gate import Mode
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.messages import seconds
from sitpaa_ros.messages.following import odometry_of, person_of, scan_of, sighting_of
from sitpaa_ros.msg import FollowerStatus, LegState, PostureState
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.controls import Controls
from sitpaa_ros.nodes.convert import header, stamp
from sitpaa_ros.nodes.fall_latch import FallLatch
from sitpaa_ros.nodes.follow_markers import follower_markers
from sitpaa_ros.nodes.qos import DEEP
from sitpaa_ros.nodes.velocity import VelocityOutput
from sitpaa_ros.radar.spot import BLIND

TICK = 0.1  # s between checks of the inputs' ages; a leg state is acted on at once
_REPEAT = 0.15  # s after which an unchanged command is sent again
_FROZEN_TICKS = 3
_GONE_QUIET = "nothing of use comes on {}; its last restrictions stay"
_LIVE = ("desired_distance", "max_speed", "max_turn_rate", "halt_distance", "creep_distance")


class FollowerNode(SitpaaNode[FollowerSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("follower", FollowerSettings(), live=_LIVE, **options)
        settings = self.settings
        self.follower = Follower(settings)
        self.command, self._sent = Command(Mode.DISABLED, Reason.DISABLED), -math.inf
        self._last_tick, self._frozen_ticks = -math.inf, 0
        self._radar_frame: list[Sighting] = []

        self._output = VelocityOutput(self, settings.enable_stamped_cmd_vel, settings.base_frame)
        self._status = self.create_publisher(FollowerStatus, "follower/status", 10)
        self._posture = self.create_publisher(PostureState, "posture", 10)
        self._markers = self.create_publisher(MarkerArray, "follower/markers", 1)
        self._latch = FallLatch(self, self.follower.alarm, on_disk=settings.keep_fall_alarm)
        self._controls = Controls(self, self.follower, self._act)
        for kind, topic, callback in (
            (Odometry, "odom", self._on_odometry),
            (LaserScan, "scan", self._on_scan),
            (PostureState, "acoustic/posture", self._on_acoustic),
            (LegState, "legs/state", self._on_legs),
        ):
            self.create_subscription(kind, topic, callback, qos_profile_sensor_data)
        # A frame is a burst of one message for each person.
        self.create_subscription(PostureState, "radar/posture", self._on_radar, DEEP)
        self.every(TICK, self._on_tick)

    def on_settings(self) -> None:
        self.follower.settings = self.settings

    def stop(self) -> None:
        self._output.close(self.now())

    def health(self) -> Mapping[str, Health]:
        now, inputs = self.now(), self.follower.inputs
        fault = inputs.fault(now, self.settings)
        ages = {f"age of {topic}": f"{age:.2f}" for topic, age in inputs.ages(now).items()}
        lost = [f"{source}/posture" for source in inputs.lost_sensors(now)]
        return {
            "inputs": Health(fault.value if fault and fault.is_a_defect else None, ages),
            "cmd_vel": Health(self._output.mismatch()),
            "optional sensors": Health(_GONE_QUIET.format(" and ".join(lost)) if lost else None),
            "falls": Health(Reason.FALL.value if self.follower.alarm.raised else None),
        }

    def _on_odometry(self, message: Odometry) -> None:
        self.follower.add_odometry(self.now(), *odometry_of(message))

    def _on_scan(self, message: LaserScan) -> None:
        self.follower.add_scan(self.now(), scan_of(message))

    def _on_legs(self, message: LegState) -> None:
        self.follower.add_person(self.now(), person_of(message), message.header.frame_id)
        self._act(always=True)

    def _on_acoustic(self, message: PostureState) -> None:
        self.follower.add_acoustic(self.now(), seconds(message.header.stamp), sighting_of(message))

    def _on_radar(self, message: PostureState) -> None:
        # If the last message of a frame was lost, the next frame takes its place.
        spots = [spot for spot in self._radar_frame if spot.id != message.id]
        spots.append(sighting_of(message))
        self._radar_frame = spots if message.more else []
        if not message.more:
            t, frame = seconds(message.header.stamp), message.header.frame_id
            self.follower.add_radar(self.now(), t, spots, frame, blind=message.reason in BLIND)
            self._act()

    def _on_tick(self) -> None:
        now = self.now()
        self._frozen_ticks = self._frozen_ticks + 1 if now == self._last_tick else 0
        self._last_tick = now
        if self._frozen_ticks >= _FROZEN_TICKS:
            self.follower.forget()  # no input ages while the clock stands still
        self._act()

    def _act(self, always: bool = False) -> None:
        now = self.now()
        before, self.command = self.command, self.follower.step(now)
        if not always and self.command == before and 0 <= now - self._sent < _REPEAT:
            return
        self._output.send(now, self.command.v, self.command.w)
        self._sent = now
        self._latch.update()
        self._report(now)

    def _report(self, now: float) -> None:
        (mode, reason, v, w), inputs = self.command, self.follower.inputs
        made = header(now, inputs.frame)
        status = FollowerStatus(
            header=made,
            mode=int(mode),
            reason=reason.code,
            explanation=reason.value,
            v=v,
            w=w,
            legs_stamp=stamp(max(inputs.person.t, 0.0)),
        )
        self._status.publish(status)
        if self._posture.get_subscription_count():
            x, y = inputs.person.position
            fused = inputs.postures.fused(now)._asdict() | {"position": Point(x=x, y=y)}
            self._posture.publish(PostureState(header=made, source="fused", **fused))
        if inputs.frame and self._markers.get_subscription_count():
            self._markers.publish(follower_markers(made, self.follower, self.command))
