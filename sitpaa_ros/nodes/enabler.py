"""Enabling the follower without a person, for a simulation or a replay only."""

from collections.abc import Callable
from typing import Any

from std_srvs.srv import SetBool

from sitpaa_ros.nodes.base import SitpaaNode


class Enabler:
    """Asks until the follower agrees, calls `then`, and asks no more until `again`."""

    def __init__(self, node: SitpaaNode[Any], then: Callable[[], None] = lambda: None) -> None:
        self._client = node.create_client(SetBool, "follower/enable")
        self._timer, self._then = node.every(0.2, self._ask), then

    def again(self) -> None:
        self._timer.reset()

    def _ask(self) -> None:
        if self._client.service_is_ready():
            asked = self._client.call_async(SetBool.Request(data=True))
            asked.add_done_callback(lambda answer: self._on_answer(answer.result()))

    def _on_answer(self, answer: SetBool.Response) -> None:
        if answer.success and not self._timer.is_canceled():
            self._timer.cancel()
            self._then()
