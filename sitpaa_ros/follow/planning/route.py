"""The way to the person: along their trail where there is room, and round whatever blocks it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitpaa_ros.follow.limiter import MARGIN, Discs
from sitpaa_ros.follow.planning import search
from sitpaa_ros.follow.planning.field import Field, add_discs, at, least_along
from sitpaa_ros.follow.planning.wake import Wake
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.rolling_map import REACH
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.people import Circle

_NEAREST_AIM = 2  # points along the path
_OWN_TRACKS = 0.2  # m; any more, and the robot could creep anywhere
_BORDER = 0.4  # m more round the floor, for the ring that is walked round a bay
_CUT = 0.03  # m of clearance that steering may give up


class Surroundings(NamedTuple):
    """The fields that a plan is made on."""

    walls: Field  # from all that the scans have shown, but for the wearer
    clearance: Field  # from that, and from other people
    floor: Field  # from the floor that the robot may drive on, within which it is negative


class Route(NamedTuple):
    points: Array  # from the robot on
    reaches: bool  # if not, it ends as near to the goal as the robot can get
    gap: float  # m to the person, along the way there
    corner: Point  # where that way last turns; the robot's place if it is straight
    surroundings: Surroundings

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())

    def aim(self, lookahead: float, half_width: float) -> Point:
        """Return the point to steer at: nearer than `lookahead` where that would cut a corner."""
        points, clearance = self.points, self.surroundings.clearance
        beyond = np.flatnonzero(np.linalg.norm(points - points[0], axis=1) > lookahead)
        last = int(beyond[0]) if len(beyond) else len(points) - 1
        rooms = np.minimum.accumulate([at(clearance, x, y) for x, y in points[: last + 1]])
        while last > _NEAREST_AIM:
            wanted = min(rooms[last] - _CUT, half_width + search.ELBOW_ROOM / 2)
            if least_along(clearance, *points[0], *points[last]) > max(
                wanted, min(rooms[0], half_width + MARGIN)
            ):
                break
            last -= 1
        x, y = points[last].tolist()
        return x, y

    @property
    def obstruction(self) -> Reason:
        """What ends it, if it does not reach its goal."""
        walls, clearance, _ = self.surroundings
        people = at(clearance, *self.points[-1]) < at(walls, *self.points[-1])
        return Reason.BYSTANDER if people else Reason.OBSTACLE


def survey(
    places: Sequence[Point],
    things: Array,
    people: Sequence[Discs],
    floor: Sequence[Point],
    wake: Wake,
    settings: FollowerSettings,
    guesses: Sequence[Circle] = (),
) -> Surroundings:
    """Cover the first of the `places`, which is the robot's, and the others as far as it sees."""
    corners = [(x + side * doubt, y + side * doubt) for x, y, doubt in guesses for side in (-1, 1)]
    spanned, robot = np.array([*places, *corners]), np.array(places[0])
    border = settings.stray_distance + settings.half_width + _BORDER
    low = np.maximum(spanned.min(axis=0) - border, robot - REACH)
    high = np.minimum(spanned.max(axis=0) + border, robot + REACH)
    farthest = settings.half_width + MARGIN + search.ELBOW_ROOM
    walls = Field.between(low, high, farthest)
    add_discs(walls, things, 0.0, farthest)
    clearance, covered = walls.copy(), walls.filled(1.0)
    for one in people:
        add_discs(clearance, one.centres, one.radius, farthest)
    add_discs(covered, np.reshape(floor, (-1, 2)), settings.stray_distance, 0.0)
    add_discs(covered, np.reshape(wake.places, (-1, 2)), _OWN_TRACKS, 0.0)
    for x, y, doubt in guesses:
        add_discs(covered, np.array([[x, y]]), settings.stray_distance + doubt, 0.0)
    return Surroundings(walls, clearance, covered)


def along_the_trail(waypoints: Sequence[Point], person: Point) -> Route:
    """Without a scan there is no telling what stands beside the trail, so it is the route."""
    points, robot = np.array(waypoints, float), waypoints[0]
    nothing = Field(0.0, 0.0, np.empty((0, 0), "f4"))
    search.smooth(points, nothing, 0.0)
    return Route(
        points, True, math.dist(robot, person), robot, Surroundings(nothing, nothing, nothing)
    )


def plan_route(
    waypoints: Sequence[Point],
    person: Point,
    surroundings: Surroundings,
    settings: FollowerSettings,
) -> Route:
    walls, clearance, floor = surroundings
    half_width = settings.half_width + MARGIN
    guide = walls.filled(search.ON_THE_TRAIL)
    add_discs(guide, np.array(waypoints[1:], float), 0.0, search.ON_THE_TRAIL)
    points, reaches = search.cheapest_path(
        clearance, walls, guide, floor, np.array(waypoints, float), half_width
    )
    search.smooth(points, clearance, half_width)
    gap, x, y = search.pulled_taut(points, walls, *map(float, person))
    return Route(points, reaches, gap, (x, y), surroundings)
