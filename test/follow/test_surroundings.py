"""The footprint, the rolling map, and the search for someone who is out of sight."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path

from sitpaa_ros.follow.footprint import Footprint
from sitpaa_ros.follow.planning.whereabouts import Whereabouts
from sitpaa_ros.follow.rolling_map import RollingMap
from sitpaa_ros.geometry import Pose
from sitpaa_ros.tracking.people import Circle
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.view import NO_VIEW

CORNERS = np.array([[0.4, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.4, -0.2]])
PLACES = st.tuples(st.floats(-1.5, 1.5), st.floats(-1.5, 1.5))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(PLACES, st.sampled_from([-1.0, 0.0, 1.0]), st.floats(-3, 3))
def test_a_polygon_has_room_until_just_before_a_point_is_inside_it(point, v, w):
    outline, pose = Path(CORNERS), Pose()
    if outline.contains_point(point, radius=0.2):
        return
    room = Footprint(CORNERS, 0.0).room(np.array([point]), pose, (v, w), 0.03, 2.0)
    for _ in range(round(min(room, 2.0) / 0.002)):
        pose = pose.driven(v, w, 0.002)
        assert not outline.contains_point(pose.to_child(*point))
    assert room == math.inf or outline.contains_point(pose.to_child(*point), radius=0.1)


def test_a_circle_may_leave_what_is_too_near_and_turn_beside_it():
    circle, point = Footprint(np.zeros((1, 2)), 0.25), np.array([[0.26, 0.0]])
    rooms = [circle.room(point, Pose(), twist, 0.03, 2.0) for twist in ((1, 0), (-1, 0), (0, 1))]
    assert rooms == [0, math.inf, math.inf]


def add(scans, pose, ranges):
    """A scanner that sees half way round."""
    scan = Scan(0.0, -math.pi / 2, math.pi / 180, 0.1, 10.0, np.array(ranges, float))
    scans.add(scan, scan.readings(), pose)


def test_the_map_keeps_what_has_left_the_view_until_a_scan_sees_through_it():
    scans, post = RollingMap(), np.where(np.arange(180) == 90, 1.0, math.inf)
    add(scans, Pose(), post)
    add(scans, Pose(yaw=math.pi), np.full(180, math.inf))
    assert scans.obstacles == pytest.approx(np.array([[1.0, 0.0]]))
    add(scans, Pose(), np.full(180, 0.5))  # something hides it
    assert np.isclose(scans.points, [1.0, 0.0]).all(axis=1).any()
    add(scans, Pose(), np.full(180, math.inf))
    assert not len(scans.points)


def test_the_map_does_not_grow_with_time_and_rolls_along():
    scans, rng = RollingMap(), np.random.default_rng(0)
    for _ in range(300):
        add(scans, Pose(), 3 + 0.01 * rng.standard_normal(180))
    assert len(scans.points) < 500
    add(scans, Pose(x=20.0), np.full(180, math.inf))
    assert not len(scans.points)


def test_a_mixed_pixel_is_no_part_of_the_map_but_still_stops_the_robot():
    scans = RollingMap()
    add(scans, Pose(), [1.0] * 90 + [1.5] + [2.0] * 89)
    assert not np.isclose(np.hypot(*scans.points.T), 1.5).any()
    assert np.isclose(np.hypot(*scans.obstacles.T), 1.5).any()


def test_a_walk_out_of_sight_is_traced_through_the_door_in_spite_of_a_wall_on_one_antenna():
    wall = np.array([(2.0, y) for y in np.arange(-6, 6, 0.05) if not 1.1 < y < 1.9])
    walk = [*np.linspace((1.5, 1.5), (3.0, 1.5), 5), *np.linspace((3.0, 1.1), (3.0, -2.0), 9)]
    lost = Whereabouts((1.5, 1.5))
    for look, place in enumerate([*walk, *walk[-1:] * 6]):
        errors = 0.4 if look < 6 else 0.3, 0.0 if look < 6 else 0.3
        antennas = zip([(0.0, 0.3), (0.0, -0.3)], errors, strict=True)
        circles = tuple(Circle(*one, math.dist(one, place) + error) for one, error in antennas)
        lost.see(look / 2, circles, NO_VIEW, wall, stands=look >= len(walk))
    before, after = next(pair for pair in pairwise(lost.path) if pair[1][0] > 2.0)
    assert math.dist(before, (2.0, 1.5)) + math.dist((2.0, 1.5), after) < 1.5  # one look's reach
    assert math.dist(lost.path[-1], walk[-1]) < 1.0
    assert not lost.allows((-7.0, 7.0))
