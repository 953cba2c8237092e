"""A Nav2 map, which is a YAML file and an image, as walls."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path as Outline
from PIL import Image

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.settings import Settings, setting
from sitpaa_ros.sim.furniture import FARTHEST
from sitpaa_ros.sim.homes.home import Home

_LARGEST, _MOST_WALLS = 60.0, 3000  # m across; the simulator tries every wall with every beam
_MOST_PIXELS = 4096**2


@dataclass(frozen=True)
class _Description(Settings):
    image: str = setting("", "The file, from this file's folder.")
    resolution: float = setting(0.05, "Of a pixel.", unit="m", limits=(0.005, 0.5))
    origin: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "x, y and yaw of the lower left corner.", limits=(-FARTHEST, FARTHEST)
    )
    negate: int = setting(0, "White is occupied.", limits=(0, 1))
    occupied_thresh: float = setting(0.65, "A darker pixel is a wall.", limits=(0, 1))
    mode: str = setting("trinary", "What a pixel means.", choices=("trinary", "scale"))

    def check(self) -> None:
        if len(self.origin) != 3:
            raise InputError("origin must be [x, y, yaw]")


def read_map(content: dict[Any, Any], folder: Path) -> Home:
    """Take the content of the YAML file. The walls are the outlines of whatever is occupied."""
    if missing := [key for key in ("image", "resolution") if key not in content]:
        raise InputError(f"a map needs {missing[0]}")
    known = {key: content[key] for key in content.keys() & _Description.declarations()}
    if isinstance(known.get("negate"), bool):  # map_server takes either
        known["negate"] = int(known["negate"])
    described = _Description(**known)
    darkness = _darkness(folder / described.image)
    occupied = (1 - darkness if described.negate else darkness) > described.occupied_thresh
    # An image's rows run downwards, and the margin closes outlines at its edge.
    outlines = contour_generator(z=np.pad(occupied[::-1], 1).astype(float)).lines(0.5)
    corner, walls = Pose(*described.origin), []
    for outline in outlines:
        pixels = _simplified(np.asarray(outline)) - 0.5
        ends = np.array([corner.to_parent(*pixel) for pixel in described.resolution * pixels])
        walls.append(np.column_stack([ends[:-1], ends[1:]]))
    if not walls:
        raise InputError(f"nothing in {described.image} is occupied")
    ends = np.concatenate(walls).reshape(-1, 2)
    if np.ptp(ends, axis=0).max() > _LARGEST or len(ends) > 2 * _MOST_WALLS:
        raise InputError(f"a map may span {_LARGEST:g} m, and hold {_MOST_WALLS} straight walls")
    return Home(ends.reshape(-1, 4), [], np.array([[*ends.min(axis=0), *ends.max(axis=0)]]))


def _darkness(path: Path) -> Array:
    try:
        with Image.open(path) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise InputError(f"{path.name} has more than {_MOST_PIXELS} pixels")
            return 1 - np.asarray(image.convert("L")) / 255
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"its image cannot be read: {error}") from error


def _simplified(outline: Array) -> Array:
    """Join the steps of the pixels into straight walls, to within half a pixel."""
    path = Outline(outline)
    path.should_simplify, path.simplify_threshold = True, 0.5
    return np.asarray(path.cleaned(simplify=True).vertices)[:-1]
