"""How much each UWB link is lengthened by what stands in its way, and by its module's angle."""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.flesh import ENDS, LEG_BONES, RADII
from sitpaa_ros.sim.planar import crossing
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.troubles import DEEPEST_SHADOW

# Each range is in metres. Those of walls and bodies span what DWM1001 modules were seen to do.
_WALL = 0.1, 0.55  # blocked paths indoors
_BODY = 0.13, 0.74  # a person midway
_CLOSE_BODY = 0.52, DEEPEST_SHADOW  # a body right at one end
_PITCHED = 0.1, 0.45  # a module on its side, beyond an upright one
# No recording shows these two. They are set in proportion to their thickness.
_BOX_SIDE = 0.03, 0.25
_OTHER_LEG = 0.05, 0.3
_POST = 1.0  # m of error for each m of thickness
_CLOSE = 0.5  # m from an end of the link, within which a body's shadow deepens
_FRESNEL = 0.1  # m; the first zone's radius, a quarter along a link of 1.2 m at 6.5 GHz
_SPHERES = 4  # along each bone


class Obstruction:
    """Each wall, box and person delays the signal by an amount of its own, drawn once."""

    def __init__(self, room: Room, girths: Array, rng: np.random.Generator) -> None:
        self._room, self._girths = room, girths
        walls, sides = room.wall_count, len(room.segments) - room.wall_count
        self._segments = np.append(rng.uniform(*_WALL, walls), rng.uniform(*_BOX_SIDE, sides))
        self._bodies = np.column_stack(
            [rng.uniform(*_BODY, len(girths)), rng.uniform(*_CLOSE_BODY, len(girths))]
        )
        self._bodies[0] = rng.uniform(*_OTHER_LEG)
        self._pitched = rng.uniform(*_PITCHED, 2)

    def lengthening(self, antennas: Array, modules: Array, tilts: Array, bodies: Array) -> Array:
        """Return metres for each of LINKS. `tilts` are the sines of the modules' pitch."""
        room = self._room
        still = _by_the_room(antennas, modules, room.segments, self._segments, room.circles)
        people = _by_people(antennas, modules, bodies, self._girths, self._bodies)
        # An antenna's pattern is flat about its waist, and has its null along its axis.
        return still + people + (self._pitched * tilts**4).repeat(2)


@compiled
def _by_the_room(
    antennas: Array, modules: Array, segments: Array, depths: Array, posts: Array
) -> Array:
    errors = np.zeros(4)
    for link in range(4):
        start = antennas[link % 2]
        span = modules[link // 2] - start
        for index, segment in enumerate(segments):
            if crossing(start[0], start[1], span[0], span[1], segment) < 1.0:
                errors[link] += depths[index]
        span[2] = 0.0  # a post is upright
        for post in posts:
            cover, _ = _cover(post[0] - start[0], post[1] - start[1], 0.0, post[2], span)
            errors[link] += cover * _POST * 2 * post[2]
    return errors


@compiled
def _by_people(
    antennas: Array, modules: Array, bodies: Array, girths: Array, depths: Array
) -> Array:
    errors, every_bone = np.zeros(4), np.arange(len(ENDS))
    for link in range(4):
        start = antennas[link % 2]
        span = modules[link // 2] - start
        for person, body in enumerate(bodies):
            deepest, midway, close = 0.0, depths[person, 0], depths[person, 1]
            for bone in every_bone if person else LEG_BONES[1 - link // 2]:
                first, last = body[ENDS[bone, 0]], body[ENDS[bone, 1]]
                for sphere in range(_SPHERES):
                    share = (sphere + 0.5) / _SPHERES
                    x = first[0] + share * (last[0] - first[0]) - start[0]
                    y = first[1] + share * (last[1] - first[1]) - start[1]
                    z = first[2] + share * (last[2] - first[2]) - start[2]
                    cover, from_end = _cover(x, y, z, RADII[bone] * girths[person], span)
                    closeness = max(1 - from_end / _CLOSE, 0.0)
                    deepest = max(deepest, cover * (midway + closeness * (close - midway)))
            errors[link] += deepest
    return errors


@compiled
def _cover(x: float, y: float, z: float, radius: float, span: Array) -> tuple[float, float]:
    """Return how fully a sphere blocks a link from the origin, and how far it is from an end."""
    length = math.sqrt(span[0] ** 2 + span[1] ** 2 + span[2] ** 2) + 1e-9
    along = (x * span[0] + y * span[1] + z * span[2]) / length
    from_end = min(along, length - along)
    if from_end <= 0.0:
        return 0.0, 0.0
    aside = math.sqrt(max(x**2 + y**2 + z**2 - along**2, 0.0))
    zone = _FRESNEL * math.sqrt(min(from_end / _CLOSE, 1.0))  # it narrows towards each end
    return min(max(1 - (aside - radius) / zone, 0.0), 1.0), from_end
