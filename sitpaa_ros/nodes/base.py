"""What every node shares: settings as parameters, time in seconds and diagnostics."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType, JumpThreshold
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher, PublisherEventCallbacks
from rclpy.subscription import Subscription, SubscriptionEventCallbacks
from rclpy.timer import Timer

from sitpaa_ros.config import own_parameters
from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import AnySettings


@dataclass(frozen=True)
class Health:
    """One line of `/diagnostics`. A fault says what is wrong and what to do."""

    fault: str | None = None
    values: Mapping[str, object] = field(default_factory=dict)
    hardware_id: str = "none"
    is_a_warning: bool = False  # nothing is broken


class SitpaaNode(Node, Generic[AnySettings]):  # type: ignore[misc]
    """A node whose parameters are one `Settings` class."""

    def __init__(
        self, name: str, defaults: AnySettings, *, live: Sequence[str] = (), **options: Any
    ) -> None:
        """`live` names the settings that may change while it runs; `options` go to `Node`."""
        # Declaring from the overrides first shows misspelt names, which ROS would ignore.
        super().__init__(name, automatically_declare_parameters_from_overrides=True, **options)
        given = {key: item.value for key, item in self.get_parameters_by_prefix("").items()}
        try:
            self.settings: AnySettings = defaults.updated(
                own_parameters(defaults, given, shared=True)
            )
        except InputError as error:
            self.destroy_node()
            raise InputError(f"{name}: {error}") from error
        self._declare_settings(live)
        self.add_on_set_parameters_callback(self._on_parameters)

        backwards = JumpThreshold(
            min_forward=None, min_backward=Duration(nanoseconds=-1), on_clock_change=True
        )
        self._jump_handle = self.get_clock().create_jump_callback(
            backwards, post_callback=lambda _jump: self.on_time_jump()
        )
        self._logged_faults: dict[str, str | None] = {}
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(1.0, self._publish_diagnostics)

    # rclpy's executor goes through its warnings of incompatible QoS at every message, at a high
    # price. Every input here takes any publisher, and silence is diagnosed.
    def create_publisher(self, *arguments: Any, **options: Any) -> Publisher:
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return super().create_publisher(*arguments, **{"event_callbacks": quiet} | options)

    def create_subscription(self, *arguments: Any, **options: Any) -> Subscription:
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        return super().create_subscription(*arguments, **{"event_callbacks": quiet} | options)

    def now(self) -> float:
        return float(self.get_clock().now().nanoseconds) * 1e-9

    def every(self, period: float, callback: Callable[[], None]) -> Timer:
        """Start a timer that goes on when the node's clock jumps or stands still."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def health(self) -> Mapping[str, Health]:
        """Return the state of each part of the node, by the part's name."""
        return {}

    def on_time_jump(self) -> None:
        """Forget all history: simulated time has gone back, as when a bag loops."""

    def on_settings(self) -> None:
        """Apply `self.settings`, of which a live one has changed."""

    def stop(self) -> None:
        """Leave the robot and the devices safe. The node can still publish."""

    def _declare_settings(self, live: Sequence[str]) -> None:
        for name, declaration in self.settings.declarations().items():
            if self.has_parameter(name):
                self.undeclare_parameter(name)
            descriptor = ParameterDescriptor(
                description=declaration.description,
                additional_constraints=declaration.allowed,
                read_only=name not in live,
                dynamic_typing=True,  # so that 1 is taken for 1.0; the settings check the type
            )
            self.declare_parameter(name, getattr(self.settings, name), descriptor, True)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        given = {parameter.name: parameter.value for parameter in parameters}
        try:
            self.settings = self.settings.updated(own_parameters(self.settings, given, shared=True))
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.on_settings()
        return SetParametersResult(successful=True)

    def _publish_diagnostics(self) -> None:
        message = DiagnosticArray()
        message.header.stamp = self.get_clock().now().to_msg()
        for part, health in self.health().items():
            if health.fault and health.fault != self._logged_faults.get(part):
                self.get_logger().warning(f"{part}: {health.fault}")
            self._logged_faults[part] = health.fault
            trouble = DiagnosticStatus.WARN if health.is_a_warning else DiagnosticStatus.ERROR
            status = DiagnosticStatus(
                level=trouble if health.fault else DiagnosticStatus.OK,
                name=f"{self.get_fully_qualified_name()}: {part}",
                message=health.fault or "ok",
                hardware_id=health.hardware_id,
                values=[KeyValue(key=key, value=str(item)) for key, item in health.values.items()],
            )
            message.status.append(status)
        self._diagnostics.publish(message)
