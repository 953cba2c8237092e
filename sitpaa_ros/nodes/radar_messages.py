"""Between the radar's messages and the core's frames, scenes and people."""

from __future__ import annotations

import math
from array import array

from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from sitpaa_ros.geometry import Array
from sitpaa_ros.messages.radar import cloud_fields
from sitpaa_ros.msg import PointCloudSpot, PointCloudSpotArray, PostureState
from sitpaa_ros.nodes.convert import header, pose_message
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.spot import BLIND, Scene, Spot


def cloud_message(stamp: Header, points: Array) -> PointCloud2:
    cloud = cloud_fields(points)
    cloud["fields"] = [PointField(**field) for field in cloud["fields"]]
    return PointCloud2(header=stamp, **cloud)


def scene_message(scene: Scene, frame: str) -> PointCloudSpotArray:
    viewpoint = pose_message(scene.viewpoint)
    viewpoint.position.z = float(scene.radar_height)
    return PointCloudSpotArray(
        header=header(scene.t, frame),
        spots=[_spot_message(spot) for spot in scene.spots],
        viewpoint=viewpoint,
        fault=scene.fault,
    )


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
            unseen=float(person.unseen),
            more=min(len(people) - place, 255),
            reason=fault if fault in BLIND else person.reason,
        )
        for place, person in enumerate(people, start=1)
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
