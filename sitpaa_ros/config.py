"""One parameter file for ROS and for the command line."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.recordings.bag_settings import PlayerSettings, RecorderSettings
from sitpaa_ros.recordings.files import written_whole
from sitpaa_ros.recordings.yaml_file import as_mapping, read_mapping
from sitpaa_ros.settings import Settings, refuse_unknown
from sitpaa_ros.sim.settings import SimulatorSettings

_EVERY_NODE = "**", "*"
_DEEPEST = 5  # levels of a namespace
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
    recorder: RecorderSettings = field(default_factory=RecorderSettings)
    player: PlayerSettings = field(default_factory=PlayerSettings)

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


def load_config(path: Path | None, namespace: str | None = None) -> Config:
    """Read a ROS 2 parameter file. Without one, every setting has its default.

    With a `namespace`, take what ROS would give to nodes in it.
    """
    defaults = Config().nodes()
    values: dict[str, dict[str, Any]] = {node: {} for node in defaults}
    sections = read_mapping(path) if path else {}
    try:
        for node, parameters in _for_one_robot(dict(_flattened(sections)), namespace):
            shared = node in _EVERY_NODE
            for name in defaults if shared else [node]:
                values[name] |= own_parameters(defaults[name], parameters, shared=shared)
        updated: dict[str, Any] = {node: defaults[node].updated(values[node]) for node in defaults}
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Config(**updated)


def save_config(config: Config, path: Path) -> None:
    """Write the settings that differ from the defaults, as a ROS 2 parameter file."""
    lines = ["# Settings for sitpaa_ros, format 1. `sitpaa settings` lists the others."]
    for node, settings in config.nodes().items():
        changed = [
            # Texts are always quoted: ROS would take an id such as 1E05 for a number.
            f"    {name}: {_yaml(getattr(settings, name))}"
            for name, declaration in settings.declarations().items()
            if getattr(settings, name) != declaration.default
        ]
        lines += [f"/**/{node}:", "  ros__parameters:", *changed] if changed else []
    with written_whole(path) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")


def _yaml(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return yaml.safe_dump([value], default_flow_style=True, width=1 << 30).strip()[1:-1]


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


def _flattened(sections: dict[Any, Any], above: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each node's whole name and its parameters. ROS lets a name be split over levels."""
    for key, section in sections.items():
        name = f"{above}/{str(key).strip('/')}"
        if isinstance(section, dict) and list(section) == ["ros__parameters"]:
            yield name, as_mapping(section["ros__parameters"] or {}, f"{key}/ros__parameters")
        elif isinstance(section, dict) and name.count("/") < _DEEPEST and section:
            yield from _flattened(section, name)
        else:
            raise InputError(
                f"{name[1:]} belongs under a node's name and a line 'ros__parameters:'"
            )


def _for_one_robot(
    sections: dict[str, dict[str, Any]], namespace: str | None
) -> list[tuple[str, dict[str, Any]]]:
    places = {name: name.rpartition("/")[::2] for name in sections}
    refuse_unknown("node", [node for _, node in places.values()], [*Config().nodes(), *_EVERY_NODE])
    if namespace is None:
        if len(robots := {place for place, _ in places.values() if place and "*" not in place}) > 1:
            raise InputError(f"it has several robots, {', '.join(sorted(robots))}; keep one")
        return [(node, sections[name]) for name, (_, node) in places.items()]
    reached = [name for name, (_, node) in places.items() if _reaches(name, namespace, node)]
    for name, (_, node) in places.items():
        if node not in [places[other][1] for other in reached]:
            raise InputError(
                f"ROS would ignore {name} in the namespace /{namespace}: write /**/{node}"
            )
    return [(places[name][1], sections[name]) for name in reached]


def _reaches(name: str, namespace: str, node: str) -> bool:
    wildcards = {"**": r"(/\w+)*", "*": r"/\w+"}
    pattern = "".join(wildcards.get(part, f"/{re.escape(part)}") for part in name[1:].split("/"))
    whole = "/".join(["", *filter(None, namespace.split("/")), node.replace("*", "any")])
    return re.fullmatch(pattern, whole) is not None
