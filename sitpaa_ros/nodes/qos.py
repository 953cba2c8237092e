"""The QoS profiles that rclpy does not bring."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Hears any publisher, and loses nothing of a burst.
DEEP = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)


def subscribe_to_latch(
    node: Node, kind: Any, topic: str, callback: Callable[[Any], None], **options: Any
) -> None:
    """For a topic that must not be missed: no one profile hears all of every kind of publisher.

    A message may therefore come up to three times.
    """
    for qos in DEEP, QoSProfile(depth=10), LATCHED:
        node.create_subscription(kind, topic, callback, qos, **options)
