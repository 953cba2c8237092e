"""How people command the follower: the service, a joystick, an emergency stop, driving by hand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool
from std_srvs.srv import SetBool

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.nodes.base import SitpaaNode
from sitpaa_ros.nodes.qos import subscribe_to_latch
from sitpaa_ros.nodes.velocity import subscribe_to_velocity

_DEAD_ZONE = 0.2


class Controls:
    """Calls `act` after each request, so that the robot need not wait for a tick to stop."""

    def __init__(self, node: SitpaaNode[Any], follower: Follower, act: Callable[[], None]) -> None:
        self._node, self._follower, self._act = node, follower, act
        self._enable_held = True  # a button that is already down at the start is no request
        node.create_service(SetBool, "follower/enable", self._on_enable)
        node.create_subscription(Joy, "joy", self._on_joy, qos_profile_sensor_data)
        stamped = follower.settings.enable_stamped_cmd_vel
        subscribe_to_velocity(node, "cmd_vel_manual", stamped, self._on_manual)
        subscribe_to_latch(node, Bool, "emergency_stop", self._on_emergency_stop)

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        refusal = self._enable() if request.data else None
        if not request.data:
            self._disable(Reason.DISABLED)
        response.success = refusal is None
        done = "enabled" if request.data else "disabled"
        response.message = f"{refusal.code}: {refusal.value}" if refusal else done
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
            self._enable()

    def _on_manual(self, v: float, w: float) -> None:
        if v or w:
            self._disable(Reason.MANUAL_TAKEOVER)

    def _on_emergency_stop(self, pressed: Bool) -> None:
        self._follower.set_emergency_stop(pressed.data)
        self._act()

    def _enable(self) -> Reason | None:
        refusal = self._follower.enable(self._node.now())
        self._act()
        return refusal

    def _disable(self, reason: Reason) -> None:
        self._follower.disable(reason)
        self._act()
