"""Gazebo's description of a scenario, so that a flat is written down only once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.scenario import Scenario

LEG_CENTRE = 0.28  # m above the floor
_LEG_LENGTH = 0.5  # m
_WALL_THICKNESS, _WALL_HEIGHT, _FURNITURE_HEIGHT = 0.1, 2.0, 0.45  # m
# Two things collide if their masks share a bit, and the robot's has them all. A scripted leg must
# not trip over a wall or over the other leg, so each takes a bit of its own.
_STILL_MASK, _LEG_BITS = 1, 15
_LEG = """<gravity>false</gravity><inertial><mass>35</mass>
    <inertia><ixx>1000</ixx><iyy>1000</iyy><izz>1000</izz></inertia></inertial>"""


def world_sdf(scenario: Scenario, scanner: Pose, legs: Mapping[str, Sequence[float]]) -> str:
    """`legs` gives x, y and the radius of each leg, by its name."""
    root = ElementTree.parse(Path(__file__).with_name("world.sdf")).getroot()
    (world,), (lidar,) = root.findall("world"), root.findall(".//sensor[@name='lidar']/pose")
    lidar.text = f"{scanner.x} {scanner.y} {str(lidar.text).split()[2]} 0 0 {scanner.yaw}"
    world.extend(_still_things(scenario))
    for index, (name, (x, y, radius)) in enumerate(legs.items()):
        shape, mask = _cylinder(radius, _LEG_LENGTH), 2 << index % _LEG_BITS
        world.append(_model(name, Pose(x, y), LEG_CENTRE, shape, mask))
    return ElementTree.tostring(root, "unicode")


def _still_things(scenario: Scenario) -> Iterator[ElementTree.Element]:
    for number, (x1, y1, x2, y2) in enumerate(scenario.walls.tolist(), start=1):
        middle = Pose((x1 + x2) / 2, (y1 + y2) / 2, math.atan2(y2 - y1, x2 - x1))
        # No longer than its line, so that a door keeps its width.
        shape = _box(math.hypot(x2 - x1, y2 - y1), _WALL_THICKNESS, _WALL_HEIGHT)
        yield _model(f"wall_{number}", middle, _WALL_HEIGHT / 2, shape)
    for number, piece in enumerate(scenario.furniture, start=1):
        name, z = f"{piece.kind}_{number}", _FURNITURE_HEIGHT / 2
        if piece.sides():
            shape = _box(*piece.extent, _FURNITURE_HEIGHT)
            yield _model(name, Pose(piece.at[0], piece.at[1], piece.yaw), z, shape)
        for part, (x, y, radius) in enumerate(piece.posts(), start=1):
            yield _model(f"{name}_{part}", Pose(x, y), z, _cylinder(radius, _FURNITURE_HEIGHT))


def _box(*size: float) -> str:
    return f"<box><size>{' '.join(map(str, size))}</size></box>"


def _cylinder(radius: float, length: float) -> str:
    return f"<cylinder><radius>{radius}</radius><length>{length}</length></cylinder>"


def _model(
    name: str, at: Pose, z: float, shape: str, mask: int = _STILL_MASK
) -> ElementTree.Element:
    still = mask == _STILL_MASK
    return ElementTree.fromstring(
        f"""<model name="{name}">
          <static>{int(still)}</static>
          <pose>{at.x} {at.y} {z} 0 0 {at.yaw}</pose>
          <link name="link">
            {"" if still else _LEG}
            <visual name="visual"><geometry>{shape}</geometry></visual>
            <collision name="collision">
              <geometry>{shape}</geometry>
              <surface><contact><collide_bitmask>{mask}</collide_bitmask></contact></surface>
            </collision>
          </link>
        </model>"""
    )
