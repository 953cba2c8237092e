"""Running nodes by a simulated clock, so that a busy computer slows a run but never changes it."""

from __future__ import annotations

from collections.abc import Sequence

from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.node import Node

_NEVER = 10**17  # ns


class Lockstep:
    """The nodes must share this process, within which DDS delivers a message as it is sent."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        # One executor would serve its nodes in an order that differs from run to run.
        self._executors = [SingleThreadedExecutor() for _ in nodes]
        for executor, node in zip(self._executors, nodes, strict=True):
            executor.add_node(node)
        # Our timers follow the wall clock, so that they notice a simulated one that stands still.
        self._timers = [(timer, timer.timer_period_ns) for node in nodes for timer in node.timers]
        for timer, _ in self._timers:
            timer.timer_period_ns = _NEVER
            timer.reset()
        self._now = 0  # ns

    def advance(self, seconds: float) -> None:
        """Call each timer that falls due, in the nodes' order, and deliver all that it causes."""
        before, self._now = self._now, self._now + round(seconds * 1e9)
        for timer, period in self._timers:
            if self._now // period > before // period and not timer.is_canceled():
                timer.callback()
                while sum(map(_serve, self._executors)):
                    pass


def _serve(executor: SingleThreadedExecutor) -> int:
    """Run all callbacks that are ready, and count them."""
    served = 0
    while True:
        try:
            task, _, _ = executor.wait_for_ready_callbacks(timeout_sec=0.0)
        except TimeoutException:
            return served
        task()
        task.result()  # raises what the callback raised
        served += 1
