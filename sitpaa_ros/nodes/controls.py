"""How people command the follower: the service, a joystick, emergency stops, driving by hand."""

from __future__ import annotations

from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool
from std_srvs.srv import SetBool

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.qos import subscribe_to_latch
from sitpaa_ros.nodes.velocity import subscribe_to_twist, wrong_type

_DEAD_ZONE = 0.2
_LOOK_ROUND = 0.25  # s between looks at who publishes on cmd_vel_manual


class Controls:
    def __init__(self, node: SitpaaNode[Any], follower: Follower) -> None:
        self._node, self._follower = node, follower
        self._enable_held = True  # a button that is already down at the start is no request
        node.create_service(SetBool, "follower/enable", self._on_enable)
        node.create_subscription(Joy, "joy", self._on_joy, qos_profile_sensor_data)
        stamped = follower.settings.enable_stamped_cmd_vel
        self._manual = subscribe_to_twist(node, "cmd_vel_manual", stamped, self._on_manual)
        node.every(_LOOK_ROUND, self._check_manual)
        for topic in follower.settings.stop_topics:
            subscribe_to_latch(node, Bool, topic, partial(self._on_stop, topic))

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        refusal = self._follower.enable(self._node.now()) if request.data else None
        if not request.data:
            self._disable(Reason.DISABLED)
        response.success = refusal is None
        done = "enabled" if request.data else "disabled"
        response.message = f"{refusal.reason.code}: {refusal.explanation}" if refusal else done
        return response

    def _on_joy(self, joy: Joy) -> None:
        settings = self._follower.settings
        down = {button for button, pressed in enumerate(joy.buttons) if pressed}
        moved = {axis for axis, value in enumerate(joy.axes) if abs(value) > _DEAD_ZONE}
        held, self._enable_held = self._enable_held, settings.enable_button in down
        if settings.disable_button in down:
            self._disable(Reason.DISABLED)
        elif moved & set(settings.takeover_axes):
            self._disable(Reason.MANUAL_TAKEOVER)
        elif self._enable_held and not held:
            self._follower.enable(self._node.now())

    def _on_manual(self, twist: Twist) -> None:
        if any(part.x or part.y or part.z for part in (twist.linear, twist.angular)):
            self._disable(Reason.MANUAL_TAKEOVER)

    def _check_manual(self) -> None:
        """DDS delivers nothing from a publisher of the other type, and a node can take only one."""
        publishers = self._node.get_publishers_info_by_topic(self._manual.topic_name)
        stamped = self._follower.settings.enable_stamped_cmd_vel
        self._follower.manual_mismatch = wrong_type(publishers, stamped) or ""

    def _on_stop(self, topic: str, pressed: Bool) -> None:
        self._follower.hear_stop(self._node.now(), topic, pressed.data)

    def _disable(self, reason: Reason) -> None:
        self._follower.disable(self._node.now(), reason)
