"""`cmd_vel`, in either of its two types."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks
from rclpy.qos import qos_profile_sensor_data
from rclpy.subscription import Subscription
from rclpy.topic_endpoint_info import TopicEndpointInfo

from sitpaa_ros.nodes.convert import header

_ZEROS_TIME = 0.7  # s; zeros for ever would shut out a mux's lower inputs


def subscribe_to_twist(
    node: Node, topic: str, stamped: bool, callback: Callable[[Twist], None]
) -> Subscription:
    def on_message(message: Twist | TwistStamped) -> None:
        callback(message.twist if stamped else message)

    kind = TwistStamped if stamped else Twist
    return node.create_subscription(kind, topic, on_message, qos_profile_sensor_data)


def subscribe_to_velocity(
    node: Node, topic: str, stamped: bool, callback: Callable[[float, float], None]
) -> None:
    """Call back with v and w."""
    subscribe_to_twist(
        node, topic, stamped, lambda twist: callback(twist.linear.x, twist.angular.z)
    )


def wrong_type(endpoints: Iterable[TopicEndpointInfo], stamped: bool) -> str | None:
    """Name a publisher or a listener with the other type, between whom and us nothing passes."""
    ours = _type_name(stamped)
    for endpoint in endpoints:
        if (theirs := endpoint.topic_type.rpartition("/")[2]) != ours:
            return (
                f"{endpoint.node_name} uses {theirs}, and the follower {ours}; change that, "
                f"or set enable_stamped_cmd_vel to {str(not stamped).lower()}"
            )
    return None


def _type_name(stamped: bool) -> str:
    return "TwistStamped" if stamped else "Twist"


class VelocityOutput:
    """Sends commands while the robot moves, zeros for a moment after, and then nothing."""

    def __init__(self, node: Node, stamped: bool, frame: str) -> None:
        self._node, self._stamped, self._frame = node, stamped, frame
        kind, warns_of_qos = TwistStamped if stamped else Twist, PublisherEventCallbacks()
        self._publisher = node.create_publisher(kind, "cmd_vel", 1, event_callbacks=warns_of_qos)
        self._moving, self._stopped_at = False, -math.inf
        node.get_logger().info(
            f"cmd_vel is a {_type_name(stamped)}; enable_stamped_cmd_vel switches that"
        )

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
        listeners = self._node.get_subscriptions_info_by_topic(self._publisher.topic_name)
        return wrong_type(listeners, self._stamped)
