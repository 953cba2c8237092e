"""What RViz shows of each person: points, ellipsoid, posture and alarm. It needs no transforms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Quaternion, Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.spot import Spot

_RED = 0.9, 0.1, 0.1
_COLOURS = {
    Posture.UNKNOWN: (0.6, 0.6, 0.6),
    Posture.STANDING: (0.2, 0.8, 0.3),
    Posture.SITTING: (0.2, 0.5, 1.0),
    Posture.LYING: (1.0, 0.6, 0.0),
}


def markers(stamp: Header, people: Sequence[Person], spots: Sequence[Spot]) -> MarkerArray:
    by_id = {spot.id: spot for spot in spots}
    drawn = [marker for one in people for marker in _draw(stamp, one, by_id.get(one.id))]
    return MarkerArray(markers=[Marker(header=stamp, ns="clear", action=Marker.DELETEALL), *drawn])


def _draw(stamp: Header, person: Person, spot: Spot | None) -> Iterator[Marker]:
    red, green, blue = _RED if person.fall else _COLOURS[person.posture]

    def marker(
        name: str, place: Sequence[float], size: Sequence[float], alpha: float = 1.0, **fields: Any
    ) -> Marker:
        colour, lifetime = ColorRGBA(r=red, g=green, b=blue, a=alpha), Duration(sec=1)
        made = Marker(
            header=stamp, ns=name, id=person.id, color=colour, lifetime=lifetime, **fields
        )
        made.pose.position, made.scale = Point(**_named(place)), Vector3(**_named(size))
        return made

    state = "FALL" if person.fall else "fall?" if person.fall_suspected else ""
    text = f"{person.id}:{state or person.posture.name.lower()}"
    above = person.x, person.y, person.z + 0.8
    yield marker("posture", above, (0, 0, 0.2), type=Marker.TEXT_VIEW_FACING, text=text)
    if person.fall:
        yield marker("alarm", (person.x, person.y, 0), (2, 2, 0.02), 0.5, type=Marker.CYLINDER)
    if spot and spot.ellipsoid:
        semi_axes, directions = spot.ellipsoid.axes()
        centre, size = spot.ellipsoid.centre.tolist(), (2 * semi_axes).tolist()
        shape = marker("ellipsoid", centre, size, 0.35, type=Marker.SPHERE)
        shape.pose.orientation = Quaternion(**_named(Rotation.from_matrix(directions).as_quat()))
        yield shape
    if spot and len(spot.points):
        points = [Point(**_named(point)) for point in spot.points[:, :3].tolist()]
        yield marker("points", (0, 0, 0), (0.04, 0.04, 0), type=Marker.POINTS, points=points)


def _named(vector: Sequence[float]) -> dict[str, float]:
    return dict(zip("xyzw", map(float, vector), strict=False))
