"""Making RViz markers briefly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

Colour = tuple[float, float, float]
GREY, WHITE, GREEN = (0.6, 0.6, 0.6), (1.0, 1.0, 1.0), (0.2, 0.8, 0.3)
BLUE, ORANGE, RED, PURPLE = (0.2, 0.5, 1.0), (1.0, 0.6, 0.0), (0.9, 0.1, 0.1), (0.7, 0.4, 0.9)


class Drawing:
    """Replaces the previous drawing on its topic, and fades if no next one comes."""

    def __init__(self, stamp: Header) -> None:
        self._stamp = stamp
        self.array = MarkerArray(
            markers=[Marker(header=stamp, ns="clear", action=Marker.DELETEALL)]
        )

    def add(
        self,
        name: str,
        kind: int,
        colour: Colour,
        size: Sequence[float],
        place: Sequence[float] = (),
        *,
        alpha: float = 1.0,
        points: Iterable[Sequence[float]] = (),
        **fields: Any,
    ) -> Marker:
        red, green, blue = colour
        marker = Marker(
            header=self._stamp,
            ns=name,
            id=len(self.array.markers),
            type=kind,
            scale=Vector3(**named(size)),
            color=ColorRGBA(r=red, g=green, b=blue, a=alpha),
            lifetime=Duration(sec=1),
            points=[Point(**named(point)) for point in points],
            **fields,
        )
        marker.pose.position = Point(**named(place))
        self.array.markers.append(marker)
        return marker

    def text(self, name: str, text: str, colour: Colour, place: Sequence[float]) -> None:
        self.add(name, Marker.TEXT_VIEW_FACING, colour, (0, 0, 0.15), place, text=text)


def named(vector: Iterable[float]) -> dict[str, float]:
    return dict(zip("xyzw", map(float, vector), strict=False))
