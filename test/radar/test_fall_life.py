"""A fall from its alarm to its end, from simulated bodies through the radar's chain."""

import numpy as np
import pytest
from fall_rig import Ward, arrival, fallen, lying_down, stirring

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.radar.spot import NOT_FINITE, Scene
from sitpaa_ros.sim.people import Actor, Build

SEEDS = range(2)
HERE = (1.5, 2.5, -0.5, 0.5, -0.5, 1.0)


def tracked(*heights, place=lambda _t: (2.0, 0.0), **settings):
    """Follow one firmware track through pairs of time and height; a height of None hides it.

    Return a function that runs until a time, and gives the number of alarms.
    """
    chain = load_chain(RadarBridgeSettings(), RadarPostureSettings(**settings), from_floor=True)
    times, levels = np.array(heights, float).T
    now = 0.0

    def until(end):
        nonlocal now
        while now < end:
            now += 0.2
            z = np.interp(now, times, levels)
            rows = np.array([(0, *place(now), z, 0, 0, 0)])[: int(np.isfinite(z))]
            people = chain.step(now, Frame(tracks=rows))
        return sum(one.fall for one in people)

    until.monitor = chain.monitor
    return until


@pytest.mark.parametrize("seconds", [0.01, 8.0])
@pytest.mark.parametrize("seed", SEEDS)
def test_lost_odometry_just_after_landing_loses_no_fall(seed, seconds):
    actor, ward = fallen(seed), Ward("robot", seed)
    motions = [actor.motion()]
    ward.watch(motions, actor.elapsed + 0.1)
    assert not ward.falls
    ward.watch(motions, ward.t + seconds, pose=None)
    ward.watch(motions, ward.t + 2)
    assert ward.falls == 1


def test_a_scene_that_is_not_finite_spoils_no_later_posture():
    actor, ward = arrival(0), Ward("wall", 0)
    ward.watch([actor.motion()], 1.5)
    ward.chain.monitor.step(Scene(ward.t, [], Pose(np.nan, np.nan), fault=NOT_FINITE))
    ward.watch([actor.motion()], 2.0)
    assert [one.posture for one in ward.people] == [Posture.STANDING]


@pytest.mark.parametrize("gap", [6.0, 3600.0, -3600.0])
@pytest.mark.parametrize("after_landing", [0.2, 2.0])
def test_a_gap_in_the_frames_ends_no_fall(gap, after_landing):
    actor, ward = fallen(0), Ward("wall", 0)
    ward.watch([actor.motion()], actor.elapsed + after_landing)
    ward.t += gap
    ward.wait(2)
    assert [(one.fall, one.posture) for one in ward.people] == [(True, Posture.LYING)]


def test_someone_who_gets_the_fallen_persons_id_does_not_end_their_fall():
    actor, ward = fallen(0), Ward("wall", 0)
    ward.watch([actor.motion()], actor.elapsed + 2)
    ward.restart_bridge()
    other = Actor(Build(), np.random.default_rng(0), Pose(4.0, 2.0, 0.0))
    other.linger(ward.t + 3)
    ward.watch([other.motion()], ward.t + 3)
    assert sorted(one.fall for one in ward.people) == [False, True]
    assert len({one.id for one in ward.people}) == 2


@pytest.mark.parametrize("mount", ["wall", "robot"])
@pytest.mark.parametrize("seed", [0, 4])
def test_beside_a_helper_getting_up_is_no_fall_and_the_second_fall_is_one(mount, seed):
    actor, ward = fallen(seed), Ward(mount, seed)
    actor.lie(8)
    acknowledged, head = actor.elapsed, actor.motion().joint("head")[-1]
    actor.get_up()
    actor.linger(2, 0.1)
    up, (x, y, _) = actor.elapsed, actor.pose
    actor.fall()
    helper = Actor(Build(), actor.rng, Pose(x, y + np.copysign(1.1, y - head[1]), 0.0))
    helper.linger(actor.elapsed + 3, 0.1)
    motions = [actor.motion(), helper.motion()]
    assert ward.watch(motions, acknowledged)
    ward.acknowledge()
    assert not ward.watch(motions, up)
    assert ward.watch(motions, actor.elapsed + 3)


def test_an_acknowledged_fall_lies_there_without_alarm_and_leaves_no_ghost():
    actor, ward = fallen(0), Ward("wall", 0, long_lie_time=5.0)
    actor.lie(12)
    motions = [stirring(actor.motion(), 0)]
    assert ward.watch(motions, actor.elapsed - 10)
    ward.acknowledge()
    ward.watch(motions, actor.elapsed)
    (person,) = ward.people
    assert (person.posture, person.fall_suspected, person.fall) == (Posture.LYING, False, False)
    ward.wait(35)
    assert (ward.people, ward.alarm.raised) == ([], False)


@pytest.mark.parametrize(("back", "alarms"), [(120, 0), (900, 1)])
def test_who_shows_again_where_they_lay_is_a_new_case_only_much_later(back, alarms):
    until = tracked((0, 0.2), (60, 0.2), (61, None), (back, None), (back + 1, 0.2))
    assert until(60) == until.monitor.acknowledge() == 1
    assert until(back + 60) == alarms


def test_sitting_up_after_an_acknowledged_long_lie_raises_no_alarm():
    until = tracked((0, 0.2), (60, 0.2), (60.2, 0.58))
    assert until(60) == until.monitor.acknowledge() == 1
    assert until(70) == 0


def test_who_was_lifted_onto_a_chair_can_raise_the_next_alarm():
    until = tracked((0, 0.2), (60, 0.2), (63, 0.75), (70, 0.75), (75, 0.2))
    assert until(60) == until.monitor.acknowledge() == 1
    assert (until(100), until(135)) == (0, 1)


@pytest.mark.parametrize(
    ("heights", "alarms"),
    [
        ([(0, 1.4), (10, 0.2)], 1),
        ([(10, 0.2)], 1),
        ([(0, 1.4), (10, 0.2), (13, 0.2), (14, None)], 1),
        ([(0, 1.4), (10, 0.55)], 0),
        ([(0, 1.4), (10, 0.2), (40, 0.2), (44, 1.4)], 0),
    ],
    ids=["sinks", "is found", "sinks and fades", "sleeps on a sofa", "gets up in time"],
)
def test_a_minute_on_the_floor_is_a_fall(heights, alarms):
    until = tracked(*heights)
    assert (until(45), until(70)) == (0, alarms)


@pytest.mark.parametrize(
    ("settings", "alarms"),
    [
        ({"long_lie_time": 0.0}, 0),
        ({"rest_zones": HERE}, 0),
        ({"rest_zones": (3.0, 4.0, *HERE[2:])}, 1),
        ({"rest_zones": (*HERE[:4], 0.45, 1.0)}, 1),
    ],
)
def test_the_long_lie_can_be_turned_off_or_a_zone_excepted(settings, alarms):
    assert tracked((0, 1.4), (10, 0.2), **settings)(70) == alarms


def test_a_zone_needs_six_ordered_numbers():
    for zones in HERE[:4], HERE[::-1]:
        with pytest.raises(InputError, match="rest_zones"):
            RadarPostureSettings(rest_zones=zones)


def test_what_roams_the_floor_is_no_long_lie():
    assert tracked((0, 0.1), place=lambda t: (3 + np.cos(t / 8), np.sin(t / 8)))(120) == 0


@pytest.mark.parametrize("mount", ["wall", "robot"])
@pytest.mark.parametrize(("bed", "alarm"), [(0.0, True), (0.4, False), (0.55, False)])
def test_of_those_who_lie_down_slowly_only_who_is_on_the_floor_raises_an_alarm(mount, bed, alarm):
    ward, motion = Ward(mount, 0, long_lie_time=8.0), stirring(lying_down(0, bed, 12), 0)
    assert bool(ward.watch([motion], motion.duration)) == alarm


@pytest.mark.parametrize("seed", SEEDS)
def test_the_feet_of_someone_seated_near_the_robot_are_no_fall(seed):
    actor, ward = arrival(seed), Ward("robot", seed, long_lie_time=8.0)
    actor.walk_to([(1.0, 0.0)])
    actor.sit_down(0.35)
    actor.stay_seated(15, fidget=0.05)
    assert not ward.watch([actor.motion()], actor.elapsed)


def test_real_people_who_lie_on_the_floor_raise_the_alarm_within_a_minute(data):
    from sitpaa_ros.bench.radar import real

    clips = real.recordings(data("radar") / "ti_pose")
    settings = real.calibrated(clips)
    for clip in (clip for clip in clips if clip.label == "lying" and clip.person != "unknown"):
        assert [t <= 60 for t in real.chain_alarms(settings, clip)] == [True]
