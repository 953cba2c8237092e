"""The QoS profiles that rclpy does not bring."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Hears any publisher, and loses nothing of a burst.
DEEP = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
