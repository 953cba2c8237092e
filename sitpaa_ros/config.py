"""One parameter file for ROS and for the command line."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.recordings.yaml_file import as_mapping, read_mapping
from sitpaa_ros.settings import Settings, refuse_unknown
from sitpaa_ros.sim.settings import SimulatorSettings

_EVERY_NODE = "**"
_PARAMETERS_OF_ROS = ("use_sim_time", "start_type_description_service", "qos_overrides")


@dataclass(frozen=True)
class Config:
    """The settings of every node, by the node's name."""

    uwb_ranging: UwbSettings = field(default_factory=UwbSettings)
    leg_state: LegSettings = field(default_factory=LegSettings)
    radar_bridge: RadarBridgeSettings = field(default_factory=RadarBridgeSettings)
    radar_posture: RadarPostureSettings = field(default_factory=RadarPostureSettings)
    acoustic_posture: AcousticSettings = field(default_factory=AcousticSettings)
    follower: FollowerSettings = field(default_factory=FollowerSettings)
    simulator: SimulatorSettings = field(default_factory=SimulatorSettings)

    def nodes(self) -> dict[str, Settings]:
        return dict(vars(self))

    def with_method(self, method: str) -> Config:
        """Return a copy in which every node that has a choice of methods uses this one."""
        changed: dict[str, Any] = {
            node: settings.updated({"method": method})
            for node, settings in self.nodes().items()
            if "method" in settings.declarations()
        }
        return dataclasses.replace(self, **changed)


def load_config(path: Path | None) -> Config:
    """Read a ROS 2 parameter file. Without one, every setting has its default."""
    defaults = Config().nodes()
    values: dict[str, dict[str, Any]] = {node: {} for node in defaults}
    sections = read_mapping(path) if path else {}
    try:
        for key, section in sections.items():
            node = str(key).rsplit("/", 1)[-1]
            refuse_unknown("node", [node], [*defaults, _EVERY_NODE])
            parameters = _parameters(key, section)
            for name in defaults if node == _EVERY_NODE else [node]:
                shared = node == _EVERY_NODE
                values[name] |= own_parameters(defaults[name], parameters, shared=shared)
        updated: dict[str, Any] = {node: defaults[node].updated(values[node]) for node in defaults}
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Config(**updated)


def own_parameters(
    settings: Settings, parameters: Mapping[str, Any], *, shared: bool
) -> dict[str, Any]:
    """Drop what ROS reads itself and, from parameters shared by all nodes, what is another's."""
    others = {name for node in Config().nodes().values() for name in node.declarations()}
    foreign = others - set(settings.declarations()) if shared else set()
    return {
        name: value
        for name, value in parameters.items()
        if name not in foreign and str(name).split(".")[0] not in _PARAMETERS_OF_ROS
    }


def _parameters(key: object, section: object) -> dict[str, Any]:
    if not isinstance(section, dict) or list(section) != ["ros__parameters"]:
        raise InputError(f"the settings of {key} belong under a line 'ros__parameters:'")
    return as_mapping(section["ros__parameters"] or {}, f"{key}/ros__parameters")
