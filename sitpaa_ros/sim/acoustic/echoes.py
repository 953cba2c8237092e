"""The frequency response of a scene, chirp by chirp, relative to the direct path.

The desk hides what is under it and adds a second path. One part of the body does not shade
another, and nothing moves during a chirp.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from sitpaa_ros.acoustic.chirp import SITPAA_CHIRP, SPEED_OF_SOUND
from sitpaa_ros.acoustic.profiles import BINS
from sitpaa_ros.body import JOINTS
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic.draw import wander
from sitpaa_ros.sim.acoustic.scene import Scene
from sitpaa_ros.sim.acoustic.skeleton import unit
from sitpaa_ros.sim.acoustic.surface import BELLY, CHEST, FOREARMS, SEGMENTS, UPPER_ARMS, Surface

_WAVENUMBERS = 2 * np.pi * np.linspace(*SITPAA_CHIRP.band, BINS) / SPEED_OF_SOUND
_CARRIER = float(_WAVENUMBERS[BINS // 2])
_CELLS = 256  # that share out the path of one period
_CELLS_PER_METRE = _CELLS / (SPEED_OF_SOUND * SITPAA_CHIRP.period)
_ABSORPTION = 0.06  # nepers a metre, of air at 20 kHz
_PENUMBRA = 0.06  # m
_CHAIR_SHADED = 0.4  # of a chair's echo passes a sitter
_STARTS, _ENDS = ([JOINTS.index(segment[end]) for segment in SEGMENTS] for end in (0, 1))


def room_response(scene: Scene, t: Array, seed: int, occupied: float | Array = 0.0) -> Array:
    """Return times x BINS for the direct path and all that stands still."""
    room, chair = scene.room, scene.distance + scene.room.chair_depth
    phases = np.outer(2 * np.append(room.ranges, chair), _WAVENUMBERS)
    echoes = np.exp(-1j * phases)
    # Air of another temperature stretches every path a little, and each in its own way.
    stretch = room.draught * wander(t, seed, len(room.ranges), (0.01, 0.5))
    still = room.strengths[:, None] * echoes[:-1]
    shade = 1 - (1 - _CHAIR_SHADED) * np.reshape(occupied, (-1, 1))
    chair_echo = shade * room.chair_strength / chair**2 / scene.device.coupling * echoes[-1]
    return 1 + still.sum(axis=0) + stretch @ (-1j * phases[:-1] * still) + chair_echo


def body_response(scene: Scene, joints: Array, breath: Array) -> Array:
    """Return times x BINS for any body's joints, given in the scene's frame."""
    room, device, surface = scene.room, scene.device, scene.sitter.surface
    swelling = np.zeros((len(SEGMENTS), len(breath)))
    swelling[[BELLY, CHEST]] = np.outer(scene.sitter.breath_depths, breath)
    image = scene.position - [0.0, 0.0, 2 * device.lift]
    cells = _scatter(
        _views(
            joints, scene.position, image, np.array([-np.cos(device.tilt), 0, np.sin(device.tilt)])
        ),
        swelling,
        surface,
        scene.position,
        (scene.edge, room.desk_height if room.has_desk else -1.0, room.desk_reflection),
        device.directivity,
    )
    echo = np.roll(np.fft.fft(cells), BINS // 2, axis=1)[:, :BINS]
    return (echo + device.mirror * echo**2) / device.coupling


def _views(joints: Array, position: Array, image: Array, axis: Array) -> Array:
    """Return segments x times x 5 x 3, in each segment's frame.

    The five are the device, its image in the desk, its axis, and the scene's x and z axes.
    """
    along = unit(joints[:, _ENDS] - joints[:, _STARTS])
    shoulders = joints[:, [JOINTS.index("left_shoulder"), JOINTS.index("right_shoulder")]]
    left = np.repeat(shoulders[:, :1] - shoulders[:, 1:], len(SEGMENTS), axis=1)
    elbows = np.cross(along[:, UPPER_ARMS], along[:, FOREARMS])
    left[:, UPPER_ARMS] = left[:, FOREARMS] = elbows
    forward = unit(np.cross(left, along))
    axes = np.stack([forward, np.cross(along, forward), along], axis=-1)
    seen = np.empty((*along.shape[:2], 5, 3))
    seen[:, :, :2] = np.array([position, image]) - joints[:, _STARTS, None]
    seen[:, :, 2:] = axis, (1, 0, 0), (0, 0, 1)
    return np.ascontiguousarray((seen @ axes).swapaxes(0, 1))


@njit(cache=True, fastmath=True, error_model="numpy")
def _scatter(
    views: Array,
    swelling: Array,
    surface: Surface,
    position: Array,
    desk: tuple[float, float, float],
    directivity: float,
) -> Array:
    """Return times x _CELLS: the echoes at the band's middle, sorted by their path's length."""
    edge, desk_height, desk_reflection = desk
    cells = np.zeros((views.shape[1], _CELLS), np.complex128)
    for n in range(len(surface.segment)):
        segment, radius = surface.segment[n], surface.radius[n]
        centre, normal = _vector(surface.centre[n]), _vector(surface.normal[n])
        for i in range(views.shape[1]):
            view = views[segment, i]
            sight = _minus(_vector(view[0]), centre)
            distance = math.sqrt(_dot(sight, sight))
            facing = _dot(sight, normal) / distance
            if facing <= 0 and surface.focus[n] > 0:
                continue
            to_surface = 1 - radius / distance
            x = position[0] - to_surface * _dot(sight, _vector(view[3]))
            z = position[2] - to_surface * _dot(sight, _vector(view[4]))
            over_edge = z + (position[2] - z) * max(edge - x, 0.0) / max(position[0] - x, 0.01)
            visible = min(0.5 + (over_edge - desk_height) / _PENUMBRA, 1.0)
            if visible <= 0:
                continue
            off_axis = 1 + _dot(sight, _vector(view[2])) / distance
            direct = max(distance - radius - swelling[segment, i] * normal[0], 0.03)
            fading = surface.focus[n] * (1 - facing) + 2 * (
                directivity * off_axis + _ABSORPTION * direct
            )
            grazing = min(4 * facing, 1.0) if surface.focus[n] > 0 else 1.0
            pressure = (
                surface.strength[n] * visible * grazing * math.exp(-fading) / (direct * distance)
            )

            mirrored = _minus(_vector(view[1]), centre)
            detour = math.sqrt(_dot(mirrored, mirrored)) - distance
            bounce = desk_reflection * min(max((z - desk_height) / _PENUMBRA, 0.0), 1.0)
            straight, bounced = pressure * _delayed(2 * direct), bounce * _delayed(detour)
            _deposit(cells, i, 2 * direct, straight)
            _deposit(cells, i, 2 * direct + detour, 2 * straight * bounced)
            _deposit(cells, i, 2 * (direct + detour), straight * bounced * bounced)
    return cells


_inlined = njit(inline="always")
_Vector = tuple[float, float, float]


@_inlined
def _vector(row: Array) -> _Vector:
    return row[0], row[1], row[2]


@_inlined
def _minus(a: _Vector, b: _Vector) -> _Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@_inlined
def _dot(a: _Vector, b: _Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@_inlined
def _delayed(path: float) -> complex:
    phase = np.float32(_CARRIER * path)
    return complex(math.cos(phase), -math.sin(phase))


@_inlined
def _deposit(cells: Array, i: int, path: float, echo: complex) -> None:
    place = max(path, 0.0) * _CELLS_PER_METRE
    cell = int(place)
    cells[i, cell & (_CELLS - 1)] += (cell + 1 - place) * echo
    cells[i, (cell + 1) & (_CELLS - 1)] += (place - cell) * echo
