"""What RViz shows of each person: points, ellipsoid, posture and alarm. It needs no transforms."""

from __future__ import annotations

from collections.abc import Sequence

from geometry_msgs.msg import Quaternion
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from sitpaa_ros.nodes.drawing import BLUE, GREEN, GREY, ORANGE, RED, Drawing, named
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.monitor import Person
from sitpaa_ros.radar.spot import Spot

_COLOURS = dict(zip(Posture, (GREY, GREEN, BLUE, ORANGE), strict=True))


def markers(stamp: Header, people: Sequence[Person], spots: Sequence[Spot]) -> MarkerArray:
    drawing, by_id = Drawing(stamp), {spot.id: spot for spot in spots}
    for person in people:
        _draw(drawing, person, by_id.get(person.id))
    return drawing.array


def _draw(drawing: Drawing, person: Person, spot: Spot | None) -> None:
    from scipy.spatial.transform import Rotation  # 13 MB, which a robot without RViz saves

    colour = RED if person.fall else _COLOURS[person.posture]
    state = "FALL" if person.fall else "fall?" if person.fall_suspected else ""
    text = f"{person.id}:{state or person.posture.name.lower()}"
    drawing.text("posture", text, colour, (person.x, person.y, person.z + 0.8))
    if person.fall:
        drawing.add("alarm", Marker.CYLINDER, RED, (2, 2, 0.02), (person.x, person.y), alpha=0.5)
    if spot and spot.ellipsoid:
        semi_axes, directions = spot.ellipsoid.axes()
        centre, size = spot.ellipsoid.centre.tolist(), (2 * semi_axes).tolist()
        shape = drawing.add("ellipsoid", Marker.SPHERE, colour, size, centre, alpha=0.35)
        shape.pose.orientation = Quaternion(**named(Rotation.from_matrix(directions).as_quat()))
    if spot and len(spot.points):
        drawing.add(
            "points", Marker.POINTS, colour, (0.04, 0.04), points=spot.points[:, :3].tolist()
        )
