"""`cmd_vel`, in either of its two types."""

from __future__ import annotations

import math
from collections.abc import Callable

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks
from rclpy.qos import qos_profile_sensor_data

from sitpaa_ros.nodes.convert import header

_ZEROS_TIME = 0.7  # s; zeros for ever would shut out a mux's lower inputs


def subscribe_to_velocity(
    node: Node, topic: str, stamped: bool, callback: Callable[[float, float], None]
) -> None:
    """Call back with v and w."""

    def on_message(message: Twist | TwistStamped) -> None:
        twist = message.twist if stamped else message
        callback(twist.linear.x, twist.angular.z)

    kind = TwistStamped if stamped else Twist
    node.create_subscription(kind, topic, on_message, qos_profile_sensor_data)


class VelocityOutput:
    """Sends commands while the robot moves, zeros for a moment after, and then nothing."""

    def __init__(self, node: Node, stamped: bool, frame: str) -> None:
        self._node, self._stamped, self._frame = node, stamped, frame
        self._type = "TwistStamped" if stamped else "Twist"
        kind, warns_of_qos = TwistStamped if stamped else Twist, PublisherEventCallbacks()
        self._publisher = node.create_publisher(kind, "cmd_vel", 1, event_callbacks=warns_of_qos)
        self._moving, self._stopped_at = False, -math.inf
        node.get_logger().info(f"cmd_vel is a {self._type}; enable_stamped_cmd_vel switches that")

    def send(self, now: float, v: float, w: float) -> None:
        if self._moving or now < self._stopped_at:
            self._stopped_at = now
        self._moving = bool(v or w)
        if self._moving or now - self._stopped_at < _ZEROS_TIME:
            twist = Twist()
            twist.linear.x, twist.angular.z = v, w
            stamp = header(now, self._frame) if self._stamped else None
            self._publisher.publish(TwistStamped(header=stamp, twist=twist) if stamp else twist)

    def close(self, now: float) -> None:
        self.send(now, 0.0, 0.0)
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def mismatch(self) -> str | None:
        """Name a listener that takes the other type, and so would never hear a command."""
        for listener in self._node.get_subscriptions_info_by_topic(self._publisher.topic_name):
            theirs = listener.topic_type.rpartition("/")[2]
            if theirs != self._type:
                return (
                    f"{listener.node_name} takes {theirs}, but gets {self._type}; "
                    f"set enable_stamped_cmd_vel to {str(not self._stamped).lower()}"
                )
        return None
