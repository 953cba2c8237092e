"""Doorways on a route, where the robot must not park."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.follow.planning.field import Field, in_sight
from sitpaa_ros.follow.planning.route import Route
from sitpaa_ros.follow.planning.wake import SPACING, Wake
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point

_CLEAR, _HARDLY_NEARER = 0.05, 0.2  # m
_SMALL_ROOM = 1.2  # m from the person to its walls
_WIDEST_DOOR = 1.15  # m
_OPENS_OUT = 0.12  # m by which the way is wider on both sides of a doorway
_AHEAD = 14  # points of the route that are searched
_SIDES = 4  # points of the route from a doorway to where that shows
_JAMB, _FEWEST_POINTS = 0.3, 5  # within so many metres; a chair's leg has fewer


class Berth(NamedTuple):
    door: Point
    past: float  # m beyond the door at which to stop; negative before it


class Doorways:
    """It notes them as it comes up, since from within a doorway a thin wall does not show."""

    def __init__(self) -> None:
        self._places: list[Point] = []

    def see(self, route: Route, wake: Wake, things: Array) -> None:
        robot = route.points[0]
        behind = np.reshape(list(wake.places)[_SIDES:0:-1], (-1, 2))
        things = things[np.abs(things - robot).max(axis=1) < _AHEAD * SPACING + _WIDEST_DOOR]
        found = [
            (x, y) for x, y in _pinches(np.vstack([behind, route.points[:_AHEAD]]), things).tolist()
        ]
        self._places = found + [
            old
            for old in self._places
            if math.dist(old, robot) < _AHEAD * SPACING
            and all(math.dist(old, new) > _JAMB for new in found)
        ]

    def berth(self, route: Route, goal: Point, settings: FollowerSettings) -> Berth | None:
        """Return where to stop, if the usual gap would leave the robot in a doorway.

        It stops short of the door, unless it is in it already, or the room is as small as a lift.
        """
        gap, clear = math.dist(route.points[0], goal), settings.reach + _CLEAR
        for door in self._places:
            beyond = math.dist(door, goal)
            on_the_way = np.linalg.norm(route.points - door, axis=1).min() < clear
            if on_the_way and abs(beyond - min(settings.desired_distance, gap)) < clear:
                inside, outside = beyond - clear - _CLEAR, beyond + clear
                enters = gap < outside - _CLEAR or _is_shut_in(route.surroundings.walls, goal)
                enters |= inside > settings.desired_distance - _HARDLY_NEARER
                fits = beyond - clear > settings.min_distance
                return Berth(door, clear + _CLEAR if enters and fits else -clear)
        return None


def _is_shut_in(walls: Field, place: Point) -> bool:
    rays = np.linspace(0, math.tau, 12, endpoint=False)
    ends = place + _SMALL_ROOM * np.column_stack([np.cos(rays), np.sin(rays)])
    return sum(in_sight(walls, *place, x, y) for x, y in ends) <= 3


@compiled
def _pinches(path: Array, things: Array) -> Array:
    """Return the points of a path at which it is pinched between two walls."""
    widths = np.array([_width(things, x, y) for x, y in path])
    pinched = np.zeros(len(path), np.bool_)
    for index in range(_SIDES, len(path) - _SIDES):
        before, after = widths[index - _SIDES : index], widths[index + 1 : index + 1 + _SIDES]
        opens_out = min(before.max(), after.max()) > widths[index] + _OPENS_OUT
        pinched[index] = widths[index] < min(_WIDEST_DOOR, min(before.min(), after.min()) + 0.02)
        pinched[index] &= opens_out
    return path[pinched]


@compiled
def _width(things: Array, x: float, y: float) -> float:
    """Return the gap between the nearest thing and the nearest opposite it, if both are big."""
    east, north = things[:, 0] - x, things[:, 1] - y
    distances = np.sqrt(east**2 + north**2)
    if not len(things):
        return math.inf
    one = distances.argmin()
    opposite = east * east[one] + north * north[one] < -0.7 * distances * distances[one]
    other = np.where(opposite, distances, np.inf).argmin()
    for side in one, other:
        size = np.sum((east - east[side]) ** 2 + (north - north[side]) ** 2 < _JAMB**2)
        if size < _FEWEST_POINTS or not opposite[other]:
            return math.inf
    return distances[one] + distances[other]
