"""`uwb_ranging`: two modules' ports -> LegDistances."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sitpaa_ros.devices.uwb.driver import UwbDriver
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.messages.following import ranges_fields
from sitpaa_ros.msg import LegDistances
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import header


class UwbRangingNode(SitpaaNode[UwbSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("uwb_ranging", UwbSettings(), **options)
        self._publisher = self.create_publisher(LegDistances, "legs/distances", 10)
        self._driver = UwbDriver(self.settings, self.now, self._publish)

    def stop(self) -> None:
        self._driver.close()

    def health(self) -> Mapping[str, Health]:
        return {
            f"module {name}": Health(
                module.fault(),
                {"rate": f"{module.rate():.1f}", "damaged": module.damaged, "hears": module.ids()},
                module.port.path,
            )
            for name, module in self._driver.modules.items()
        }

    def _publish(self, ranges: Ranges) -> None:
        """Runs on a port's thread, so that a round does not wait for the executor."""
        stamp = header(ranges.t, self.settings.uwb_frame)
        self._publisher.publish(LegDistances(header=stamp, **ranges_fields(ranges)))
