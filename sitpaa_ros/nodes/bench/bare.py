"""The graph's baseline: plain rclpy nodes that pass on the same messages, and compute nothing.

`python -m sitpaa_ros.nodes.bench.bare NAME... --ros-args ...` runs some in one process.
"""

from __future__ import annotations

import threading
import time
from array import array
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import rclpy
import serial
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args
from sensor_msgs.msg import PointCloud2

from sitpaa_ros import msg
from sitpaa_ros.devices.radar.wire import MAGIC

_POINTS = 50  # in a typical frame


def _sender(node: Node, kind: Any, topic: str, **fields: Any) -> Callable[..., None]:
    publisher = node.create_publisher(kind, topic, 10)
    return lambda *_: publisher.publish(kind(**fields))


def _listen(node: Node, kind: Any, topic: str, *then: Callable[..., object]) -> None:
    node.create_subscription(
        kind, topic, lambda _: [act() for act in then], qos_profile_sensor_data
    )


def _read(node: Node, setting: str, marker: bytes, *then: Callable[[], object]) -> None:
    path = node.declare_parameter(setting, "").value

    def run() -> None:
        with suppress(OSError), serial.Serial(path) as port:
            while True:
                for act in then * (port.read(1) + port.read(port.in_waiting)).count(marker):
                    act()

    threading.Thread(target=run, daemon=True).start()


def uwb_ranging(node: Node) -> None:
    _read(node, "port_a", b"\n")
    _read(node, "port_b", b"\n", _sender(node, msg.LegDistances, "legs/distances"))


def leg_state(node: Node) -> None:
    _listen(node, Odometry, "odom")
    _listen(node, msg.LegDistances, "legs/distances", _sender(node, msg.LegState, "legs/state"))


def follower(node: Node) -> None:
    _listen(node, Odometry, "odom")
    _listen(node, msg.PostureState, "radar/posture")
    _listen(node, msg.PostureState, "acoustic/posture")
    status = _sender(node, msg.FollowerStatus, "follower/status")
    _listen(node, msg.LegState, "legs/state", _sender(node, Twist, "cmd_vel"), status)


def radar_bridge(node: Node) -> None:
    _listen(node, Odometry, "odom")
    spot = msg.PointCloudSpot(points=array("d", [0.0] * 4 * _POINTS))
    spots = _sender(node, msg.PointCloudSpotArray, "radar/spots", spots=[spot])
    points = _sender(node, PointCloud2, "radar/points", data=array("B", bytes(20 * _POINTS)))
    _read(node, "data_port", MAGIC, spots, points)


def radar_posture(node: Node) -> None:
    postures = _sender(node, msg.PostureState, "radar/posture")
    _listen(node, msg.PointCloudSpotArray, "radar/spots", postures)


def acoustic_posture(node: Node) -> None:
    _listen(node, Odometry, "odom")
    _listen(node, msg.Sound, "acoustic/sound")
    node.create_timer(0.2, _sender(node, msg.PostureState, "acoustic/posture"))


def stopwatch(node: Node) -> None:
    """Prints when each command arrives, as a base would get it."""
    _listen(node, Twist, "cmd_vel", lambda: print(time.monotonic(), flush=True))


if __name__ == "__main__":
    # rclpy's own handler can leave a silent node asleep, and these have nothing to clean up.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    for name in remove_ros_args()[1:]:
        globals()[name](bare := Node(name))
        executor.add_node(bare)
    with suppress(KeyboardInterrupt):
        executor.spin()
