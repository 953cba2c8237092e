"""The supported modules. A new one is a `ModuleProtocol` in its own file, and a line here."""

from sitpaa_ros.devices.uwb.linktrack import LinkTrack
from sitpaa_ros.devices.uwb.mauwb import MaUwb
from sitpaa_ros.devices.uwb.pans import Pans
from sitpaa_ros.devices.uwb.protocol import ModuleProtocol

PROTOCOLS: dict[str, type[ModuleProtocol]] = {
    "pans": Pans,
    "mauwb": MaUwb,
    "linktrack": LinkTrack,
}
