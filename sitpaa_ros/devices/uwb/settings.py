"""Settings of `uwb_ranging`."""

import re
from dataclasses import dataclass

from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import Settings, setting

_OFFSET = (-1.0, 1.0)


@dataclass(frozen=True)
class UwbSettings(Settings):
    module: str = setting("pans", "The modules' protocol.", choices=tuple(PROTOCOLS))
    port_a: str = setting("", "Serial port of the robot's left module.")
    port_b: str = setting("", "Serial port of the robot's right module.")
    baud_rate: int = setting(0, "0 takes the protocol's usual rate.", limits=(0, 4_000_000))
    left_id: str = setting("", "Id of the module on the left leg, in hex and in quotes.")
    right_id: str = setting("", "Id of the module on the right leg.")
    rate: float = setting(
        10.0, "Rounds per second. PANS tags are set to it, up to 10.", unit="Hz", limits=(5, 50)
    )
    baseline: float = setting(0.6, "Distance between the antennas.", unit="m", limits=(0.2, 2.0))
    offset_left_a: float = setting(0.0, "Taken off this link's ranges.", unit="m", limits=_OFFSET)
    offset_left_b: float = setting(0.0, "Taken off this link's ranges.", unit="m", limits=_OFFSET)
    offset_right_a: float = setting(0.0, "Taken off this link's ranges.", unit="m", limits=_OFFSET)
    offset_right_b: float = setting(0.0, "Taken off this link's ranges.", unit="m", limits=_OFFSET)
    uwb_frame: str = setting("uwb", "Frame midway between the antennas.")

    @property
    def offsets(self) -> tuple[float, float, float, float]:
        return self.offset_left_a, self.offset_left_b, self.offset_right_a, self.offset_right_b

    def check(self) -> None:
        for name, value in (("left_id", self.left_id), ("right_id", self.right_id)):
            if value and not re.fullmatch(r"(0x)?[0-9a-f]{1,8}", value, re.IGNORECASE):
                raise InputError(
                    f"{name} must be a module's id in hex, such as 0C25, not {value!r}"
                )
        if bool(self.left_id) != bool(self.right_id):
            raise InputError("set both left_id and right_id")
        if self.left_id and int(self.left_id, 16) == int(self.right_id, 16):
            raise InputError("left_id and right_id must be two different modules")
        if self.port_a and self.port_a == self.port_b:
            raise InputError("port_a and port_b must be two different ports")
