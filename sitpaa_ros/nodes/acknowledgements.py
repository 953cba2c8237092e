"""One acknowledgement of a fall, given to any node, reaches every node that holds an alarm."""

from __future__ import annotations

from collections.abc import Callable

from rclpy.node import Node
from std_msgs.msg import Empty
from std_srvs.srv import Trigger

_TOPIC = "fall_acknowledged"


def share_acknowledgements(node: Node, service: str, settle: Callable[[], str]) -> None:
    """`settle` ends the node's own alarms, and returns the service's answer.

    The topic is not latched, or a node that restarts would take an old acknowledgement for new.
    Nor does `fall_alarm` serve: it is also false when a follower has lost its latch.
    """
    others = node.create_publisher(Empty, _TOPIC, 10)
    node.create_subscription(Empty, _TOPIC, lambda _: settle(), 10)

    def on_call(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success, response.message = True, settle()
        others.publish(Empty())
        return response

    node.create_service(Trigger, service, on_call)
