"""The radar's clouds and spots."""

from __future__ import annotations

import math
from array import array
from typing import Any

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.messages import Message, planar_pose, seconds
from sitpaa_ros.radar.ellipsoid import Ellipsoid
from sitpaa_ros.radar.frame import MOST_POINTS
from sitpaa_ros.radar.spot import NOT_FINITE, Scene, Spot

_FIELDS = "x", "y", "z", "velocity", "intensity"  # as TI's driver names them
_OTHER_NAMES = {"doppler": "velocity", "v_doppler_mps": "velocity", "snr": "intensity"}
_NUMBER_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), start=1))
_FLOAT32 = 7


def cloud_fields(points: Array) -> dict[str, Any]:
    """Return the fields of a `PointCloud2`, but for its header."""
    step = 4 * len(_FIELDS)
    return {
        "height": 1,
        "width": len(points),
        "fields": [
            {"name": name, "offset": 4 * column, "datatype": _FLOAT32, "count": 1}
            for column, name in enumerate(_FIELDS)
        ],
        "point_step": step,
        "row_step": step * len(points),
        "data": array("B", points.astype("<f4").tobytes()),
        "is_dense": bool(np.isfinite(points).all()),
    }


def cloud_points(cloud: Message) -> Array:
    """Return rows of `Frame.points`. Fields are found by name, and only x, y and z are needed."""
    count = cloud.height * cloud.width
    if count > MOST_POINTS:
        raise InputError(f"a cloud has {count:,} points, over the limit of {MOST_POINTS:,}")
    points = np.full((count, len(_FIELDS)), np.nan)
    if not count:
        return points
    fields = {_OTHER_NAMES.get(one.name.lower(), one.name.lower()): one for one in cloud.fields}
    if missing := [name for name in "xyz" if name not in fields]:
        raise InputError(f"a cloud has no field {missing[0]}")
    shape, strides = (cloud.height, cloud.width), (cloud.row_step, cloud.point_step)
    data = np.frombuffer(cloud.data, np.uint8)
    for column, name in enumerate(_FIELDS):
        if field := fields.get(name):
            try:
                kind = np.dtype("<>"[cloud.is_bigendian] + _NUMBER_TYPES[field.datatype])
                if len(data) < count * kind.itemsize:  # NumPy does not check an empty buffer
                    raise ValueError
                points[:, column] = np.ndarray(shape, kind, data, field.offset, strides).ravel()
            except (KeyError, TypeError, ValueError):
                raise InputError(f"a cloud's field {field.name} does not fit its data") from None
    return points


def scene_of(message: Message) -> Scene:
    t, viewpoint = seconds(message.header.stamp), planar_pose(message.viewpoint)
    height = message.viewpoint.position.z
    if not (math.isfinite(sum(viewpoint) + height) and all(map(_is_sound, message.spots))):
        return Scene(t, [], viewpoint, fault=NOT_FINITE)
    return Scene(t, [_spot(spot) for spot in message.spots], viewpoint, height, message.fault)


def _spot(message: Message) -> Spot:
    place, velocity = message.position, message.velocity
    shape = Ellipsoid(np.array(message.centre), np.reshape(message.covariance, (3, 3)))
    return Spot(
        message.id,
        *(place.x, place.y, place.z, velocity.x, velocity.y, message.unseen),
        np.array(message.points, dtype=float).reshape(-1, 4),
        shape if message.has_ellipsoid else None,
    )


def _is_sound(spot: Message) -> bool:
    place, velocity = spot.position, spot.velocity
    total = place.x + place.y + place.z + velocity.x + velocity.y + spot.unseen
    total += sum(spot.points) + spot.centre.sum() + spot.covariance.sum()
    return len(spot.points) % 4 == 0 and math.isfinite(total)
