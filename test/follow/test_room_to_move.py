"""What the limiter keeps clear of, and what the follower says when it cannot get on."""

import math

import numpy as np
import pytest
from follow_rig import Rig, empty_scan, still

from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.hazards import Situation, hazards
from sitpaa_ros.follow.limiter import Arc, Discs, Walkers, room_ahead, safe_turn_rate
from sitpaa_ros.follow.lurch import LurchWatch
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.posture import Posture
from sitpaa_ros.tracking.people import Bystander, Circle

ROUND = FollowerSettings()
LONG = FollowerSettings(footprint="[[0.5, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.5, -0.2]]")
ANGLES = np.radians(np.arange(-180, 180))


def among_walls(rig, *walls, legs=True):
    """A wall is an axis, 0 for x or 1 for y, and where it crosses that axis."""

    def scan():
        beams = np.array([np.cos(ANGLES + rig.robot.yaw), np.sin(ANGLES + rig.robot.yaw)]) + 1e-9
        hits = [(at - rig.robot[axis]) / beams[axis] for axis, at in walls]
        to_legs = np.subtract(rig.place, rig.robot[:2])
        along, aside = to_legs @ beams, to_legs[::-1] * (1, -1) @ beams
        hits.append(np.where((abs(aside) < 0.08) & legs, along, np.inf))
        return np.where(np.array(hits) > 0, hits, np.inf).min(axis=0)

    rig.scan = scan
    return rig


def room(rig, gear=1, **situation):
    rig.follower.disable(rig.t)
    rig.run(LegState.STOPPED, 0.1)
    known = hazards(rig.follower.inputs, Situation(**situation), ROUND)
    return room_ahead(known, rig.robot, Arc(gear, 0.0), ROUND)


def test_24_while_it_gives_way_it_may_leave_the_person_but_not_near_them():
    ahead, behind = (among_walls(Rig(place=(x, 0.0))) for x in (0.6, -0.6))
    assert room(ahead, 1, giving_way=True).metres <= 0 < room(ahead, -1, giving_way=True).metres
    assert room(behind, -1, giving_way=True).metres <= 0 < room(behind, 1, giving_way=True).metres


def test_it_stops_short_of_a_wall_by_a_foots_length_unless_it_makes_for_a_bay():
    rig = among_walls(Rig(place=(-3.0, 0.0)), (0, 0.6))
    assert room(rig).metres == pytest.approx(0.17, abs=0.01)
    assert room(rig, giving_way=True).metres == pytest.approx(0.32, abs=0.01)


@pytest.mark.parametrize(
    ("x", "has_scan", "drives"), [(-1.5, True, True), (-1.5, False, False), (1.5, True, False)]
)
def test_23_a_shadow_holds_it_back_unless_they_are_behind_and_a_scan_watches(x, has_scan, drives):
    rig = Rig(place=(x, 0.0))
    rig.scan, rig.tracked["unwitnessed"] = empty_scan if has_scan else None, math.inf
    assert (room(rig).metres > 0) == drives


def test_out_of_sight_the_ranges_outrank_a_track_that_has_caught_on_something_near():
    rig = Rig(place=(0.6, 0.0))
    rig.tracked["circles"] = (Circle(0.0, 0.3, 5.0),)
    assert room(rig).metres < 0
    assert room(rig, out_of_sight=True).metres > 2


def test_23_out_of_sight_a_track_that_has_strayed_far_does_not_outrank_a_short_range():
    rig = Rig(place=(4.0, 0.0))
    assert room(rig, out_of_sight=True).metres > 2
    rig.tracked["circles"] = (Circle(0.0, 0.3, 0.85),)
    assert room(rig, out_of_sight=True).metres < 0 < room(rig).metres


def test_23_it_keeps_a_bodys_length_from_where_someone_may_lie():
    assert room(Rig(place=(4.0, 0.0)), body=(1.6, 0.0)).metres == pytest.approx(0.17, abs=0.01)


@pytest.mark.parametrize(
    ("legs", "out_of_sight", "reason"),
    [
        (True, True, Reason.BYSTANDER),
        (True, False, Reason.AT_DISTANCE),
        (False, True, Reason.AT_DISTANCE),
    ],
)
def test_20_legs_that_the_track_has_caught_on_get_a_bystanders_room(legs, out_of_sight, reason):
    rig = among_walls(Rig(place=(1.2, 0.0)), legs=legs)
    rig.tracked["circles"] = (Circle(0.0, 0.3, 5.0),)
    ended = room(rig, out_of_sight=out_of_sight)
    known = hazards(rig.follower.inputs, Situation(out_of_sight=out_of_sight), ROUND)
    kept = [one for one in known if one.reason is Reason.BYSTANDER and isinstance(one, Discs)]
    assert ended.reason is reason
    assert sum(len(one.centres) for one in kept) == (reason is Reason.BYSTANDER)


def test_20_someone_who_walks_along_a_wall_is_not_taken_for_part_of_it():
    rig = among_walls(Rig(), (1, 0.7))
    rig.tracked["bystanders"] = [
        Bystander(1, (1.0, 0.6), (-0.8, 0.0), has_moved=True),
        Bystander(2, (1.5, 0.6), (0.0, 0.0), has_moved=False),
    ]
    rig.run(LegState.STOPPED, 0.2)
    assert [one.id for one in rig.follower.inputs.bystanders] == [1]


def test_22_it_has_less_room_the_sooner_someone_crosses_its_way():
    def before(x):
        crossing = Walkers(np.array([[x, 0.6, 0.0, -1.0]]), 0.55, Reason.BYSTANDER)
        return crossing.room(Pose(), Arc(1, 0.0), ROUND)

    assert before(0.7) < before(0.95) < before(3.0) == math.inf


def test_22_a_polygon_does_not_swing_its_corner_into_a_post():
    post = [Discs(np.array([[0.4, 0.24]]), 0.0, Reason.OBSTACLE)]
    left, straight, right = (safe_turn_rate(post, Pose(), way, LONG) for way in (1, 0, -1))
    assert left < 0.1 < 1.5 < right <= straight == math.inf
    assert safe_turn_rate([], Pose(), 1, ROUND) == math.inf


@pytest.mark.parametrize(
    "text",
    [
        "0.3",
        "[[1, 0], [0, 1]]",
        "[[0.1, 0.1], [0.2, 0.1], [0.2, 0.2]]",
        "[[0.2, 0], [-0.2, NaN], [-0.2, -0.2]]",
        "[[0.9, 0], [-0.2, 0.2], [-0.2, -0.2]]",
        "round",
    ],
)
def test_25_a_footprint_must_be_a_polygon_round_the_origin_within_min_distance(text):
    with pytest.raises(InputError, match="footprint"):
        FollowerSettings(footprint=text)


def feet_after(*stretches, covariance=(0.01, 0.0, 0.01)):
    """A stretch is seconds, a speed and a leg state."""
    watch, t, x = LurchWatch(), 0.0, 0.0
    for seconds, speed, state in stretches:
        for _ in range(round(10 * seconds)):
            t, x = t + 0.1, x + 0.1 * speed
            watch.see(Person(t, state, position=(x, 0.0), covariance=covariance))
    return watch.feet


SLOW, LURCH = (3, 0.3, LegState.WALKING), (0.7, 1.2, LegState.LINGERING)


def test_23_a_lurch_marks_the_feet_until_they_walk_on_or_get_a_bodys_length_away():
    assert feet_after(SLOW, LURCH, (5, 0.0, LegState.STOPPED)) == pytest.approx((0.9, 0), abs=0.2)
    assert feet_after(SLOW, LURCH, (2, 0.1, LegState.WALKING)) is None
    assert feet_after(SLOW, LURCH, (4, 0.3, LegState.LINGERING)) is None


def test_23_a_track_that_is_new_vague_or_leaps_shows_no_lurch_and_nor_does_a_brisk_walk():
    assert feet_after((0.6, 1.6, LegState.LINGERING)) is None
    assert feet_after(SLOW, LURCH, covariance=(0.1, 0.0, 0.1)) is None
    assert feet_after(SLOW, (0.1, 6.0, LegState.LINGERING)) is None
    assert feet_after((3, 0.7, LegState.WALKING), (0.7, 1.4, LegState.LINGERING)) is None


@pytest.mark.parametrize(("unwitnessed", "starts"), [(0.0, True), (0.2, False)])
def test_15_a_stride_that_a_second_sensor_has_seen_starts_it_sooner(unwitnessed, starts):
    rig = Rig()
    rig.tracked["unwitnessed"] = unwitnessed
    rig.run(LegState.LINGERING, 0.8, (0.5, 0.0))
    assert rig.walk(0.2, (0.5, 0.0))[-1].mode.may_move == starts


def test_19_the_job_outlasts_a_squat_but_not_a_seat_or_a_disable():
    squats, sits, disabled = rigs = [Rig(halt_distance=9).driving() for _ in range(3)]
    squats.run(LegState.SIT_STAND, 0.5)
    for posture in Posture.SITTING, Posture.STANDING:
        sits.report([sits.spot(posture=posture)])
    disabled.follower.disable(disabled.t)
    assert disabled.enable() is None
    assert [still(rig.run(LegState.STOPPED, 2)) for rig in rigs] == [False, True, True]


@pytest.mark.parametrize(("posture", "parks"), [(Posture.SITTING, False), (Posture.LYING, True)])
def test_16_someone_whose_head_is_above_the_radars_view_is_not_taken_to_sit(posture, parks):
    rig = Rig(place=(0.8, 0.0))
    rig.radar = lambda: [rig.spot(posture=posture)]
    assert (rig.run(LegState.STOPPED, 0.3)[-1].reason is Reason.PERSON_LYING) == parks
    assert rig.command.reason is not Reason.PERSON_SITTING


def test_27_out_of_range_it_says_left_behind_even_once_the_ranges_end():
    rig = Rig(max_distance=5, place=(1.5, 0.0))
    rig.walk(5, (1.5, 0.0))
    assert rig.command[:3] == (Mode.HOLDING, Reason.LEFT_BEHIND, 0)
    rig.run(LegState.UNKNOWN, 1, position=(math.nan, math.nan))
    assert rig.command.reason is rig.follower.setback is Reason.LEFT_BEHIND


def test_27_it_says_blocked_while_it_retries_and_after_it_has_parked():
    rig = among_walls(Rig(retry_time=5, place=(3.5, 0.0)), (0, 1.0), legs=False)
    rig.walk()
    said = {command[:2] for command in rig.run(LegState.STOPPED, 12)}
    assert (Mode.APPROACHING, Reason.BLOCKED) in said
    assert rig.command[:2] == (Mode.PARKED, Reason.BLOCKED)
    assert rig.follower.setback is Reason.BLOCKED


@pytest.mark.parametrize("state", [LegState.LINGERING, LegState.SIT_STAND])
def test_15_24_it_backs_away_from_someone_who_shuffles_up_in_a_narrow_place(state):
    rig = among_walls(Rig(place=(1.5, 0.0)), (1, 0.45), (1, -0.45))
    rig.walk(5, (0.4, 0.0))
    assert rig.run(LegState.STOPPED, 6)[-1].mode is Mode.PARKED
    rig.run(LegState.LINGERING, 1.6, (-0.35, 0.0))
    assert rig.run(state, 0.5, (-0.2, 0.0))[-1].reason is Reason.GIVING_WAY
    assert -0.3 <= rig.command.v < -0.1
