"""Between the radar's messages and the core's frames, scenes and people."""

from __future__ import annotations

import math
from array import array

import numpy as np
from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.msg import PointCloudSpot, PointCloudSpotArray, PostureState
from sitpaa_ros.nodes.convert import header, planar_pose, pose_message, seconds
from sitpaa_ros.radar.ellipsoid import Ellipsoid
from sitpaa_ros.radar.frame import MOST_POINTS
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.spot import Scene, Spot

_FIELDS = "x", "y", "z", "velocity", "intensity"  # as TI's driver names them
_OTHER_NAMES = {"doppler": "velocity", "v_doppler_mps": "velocity", "snr": "intensity"}
_NUMBER_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), start=1))


def cloud_message(stamp: Header, points: Array) -> PointCloud2:
    step = 4 * len(_FIELDS)
    return PointCloud2(
        header=stamp,
        height=1,
        width=len(points),
        fields=[
            PointField(name=name, offset=4 * column, datatype=PointField.FLOAT32, count=1)
            for column, name in enumerate(_FIELDS)
        ],
        point_step=step,
        row_step=step * len(points),
        data=array("B", points.astype("<f4").tobytes()),
        is_dense=bool(np.isfinite(points).all()),
    )


def cloud_points(cloud: PointCloud2) -> Array:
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


def scene_message(scene: Scene, frame: str) -> PointCloudSpotArray:
    viewpoint = pose_message(scene.viewpoint)
    viewpoint.position.z = float(scene.radar_height)
    return PointCloudSpotArray(
        header=header(scene.t, frame),
        spots=[_spot_message(spot) for spot in scene.spots],
        viewpoint=viewpoint,
        fault=scene.fault,
    )


def scene_of(message: PointCloudSpotArray) -> Scene:
    t, viewpoint = seconds(message.header.stamp), planar_pose(message.viewpoint)
    height = message.viewpoint.position.z
    if not (math.isfinite(sum(viewpoint) + height) and all(map(_is_sound, message.spots))):
        return Scene(t, [], viewpoint, fault="a spot is not made of finite numbers")
    return Scene(t, [_spot(spot) for spot in message.spots], viewpoint, height, message.fault)


def posture_messages(stamp: Header, people: list[Person], fault: str) -> list[PostureState]:
    """An empty room gets a message too, so that silence always means a dead radar."""
    if not people:
        nowhere, reason = Point(x=math.nan, y=math.nan, z=math.nan), fault or "nobody in view"
        return [PostureState(header=stamp, source="radar", position=nowhere, reason=reason)]
    return [
        PostureState(
            header=stamp,
            source="radar",
            id=person.id,
            position=Point(x=person.x, y=person.y, z=person.z),
            posture=int(person.posture),
            confidence=person.confidence,
            fall_suspected=person.fall_suspected,
            fall=person.fall,
            reason=person.reason,
        )
        for person in people
    ]


def _spot_message(spot: Spot) -> PointCloudSpot:
    message = PointCloudSpot(
        id=spot.id,
        position=Point(x=spot.x, y=spot.y, z=spot.z),
        velocity=Vector3(x=spot.vx, y=spot.vy),
        unseen=spot.unseen,
        points=array("d", spot.points.tobytes()),
        has_ellipsoid=spot.ellipsoid is not None,
    )
    if spot.ellipsoid:
        message.centre = spot.ellipsoid.centre
        message.covariance = spot.ellipsoid.covariance.ravel()
    return message


def _spot(message: PointCloudSpot) -> Spot:
    place, velocity = message.position, message.velocity
    shape = Ellipsoid(np.array(message.centre), np.reshape(message.covariance, (3, 3)))
    return Spot(
        message.id,
        *(place.x, place.y, place.z, velocity.x, velocity.y, message.unseen),
        np.array(message.points, dtype=float).reshape(-1, 4),
        shape if message.has_ellipsoid else None,
    )


def _is_sound(spot: PointCloudSpot) -> bool:
    place, velocity = spot.position, spot.velocity
    total = place.x + place.y + place.z + velocity.x + velocity.y + spot.unseen
    total += sum(spot.points) + spot.centre.sum() + spot.covariance.sum()
    return len(spot.points) % 4 == 0 and math.isfinite(total)
