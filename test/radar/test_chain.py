"""Scenarios, from bodies or from the firmware's tracks to people."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.calibration import calibrate
from sitpaa_ros.radar.ellipsoid import Ellipsoid
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.paper import fall_features
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.radar.tracker import NO_MOUNT, SpotTracker
from sitpaa_ros.radar.veto import GhostVeto
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.mounts import MOUNTS, ROBOT, WALL
from sitpaa_ros.sim.radar.scenes import filmed
from sitpaa_ros.sim.radar.sensor import Imperfections, RadarSensor

DEFAULT = RadarPostureSettings()
SEEDS = range(3)


def walker(seed, start=(4.0, -1.0), goal=(2.5, 0.0)):
    actor = Actor(Build(), np.random.default_rng(seed), Pose(*start, 2.0))
    actor.walk_to([goal])
    return actor


def watch(actors, seed, settings=WALL, flaws=None, tracks=False):
    """Return the chain, and the time and the people of each frame."""
    motions, chain = [actor.motion() for actor in actors], load_chain(settings, DEFAULT)
    sensor = RadarSensor(Mount.of(settings), np.random.default_rng(seed), flaws, tracks=tracks)
    times = np.arange(0, max(motion.duration for motion in motions), 0.1).tolist()
    frames = [sensor.frame(t, [motion.at(t) for motion in motions]) for t in times]
    return chain, [(t, chain.step(t, frame)) for t, frame in zip(times, frames, strict=True)]


def follow_tracks(*courses, seconds=8.0):
    """Each course gives a firmware track's x, y, z at a time, or None."""
    chain, frames = load_chain(RadarBridgeSettings(), DEFAULT, from_floor=True), []
    for t in np.arange(0, seconds, 0.055).tolist():
        places = [place for course in courses if (place := course(t))]
        rows = np.array([(0, *place, 0, 0, 0) for place in places], dtype=float).reshape(-1, 7)
        frames.append(chain.step(t, Frame(tracks=rows)))
    return frames


def anyone(frames, flag):
    return any(getattr(person, flag) for people in frames for person in people)


@pytest.mark.parametrize("tracks", [False, True])
@pytest.mark.parametrize("mount", MOUNTS)
def test_a_person_sits_falls_and_gets_up(mount, tracks):
    actor, ends = walker(0), {}
    for name, act in [
        ("standing", lambda: actor.linger(2)),
        ("sitting", lambda: (actor.sit_down(0.42), actor.stay_seated(3))),
        ("risen", lambda: (actor.stand_up(), actor.stand(2))),
        ("falling", lambda: actor.fall(1.0, 1.0)),
        ("lying", lambda: actor.lie(2)),
        ("recovered", lambda: (actor.get_up(), actor.linger(2))),
    ]:
        act()
        ends[name] = actor.elapsed
    chain, states = load_chain(MOUNTS[mount], DEFAULT), {}
    for shot in filmed(actor.motion(), MOUNTS[mount], np.random.default_rng(0), tracks=tracks):
        people = chain.step(shot.t, shot.frame, shot.pose)
        states |= {name: people for name, end in ends.items() if shot.t < end}
    assert states.pop("falling")[0].fall_suspected
    assert {name: [(one.posture, one.fall) for one in states[name]] for name in states} == {
        **{name: [(Posture.STANDING, False)] for name in ("standing", "risen", "recovered")},
        "sitting": [(Posture.SITTING, False)],
        "lying": [(Posture.LYING, True)],
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_squatting_and_bending_raise_no_alarm(seed):
    actor = walker(seed)
    actor.squat(3)
    actor.bend(2)
    frames = [people for _, people in watch([actor], seed)[1]]
    assert len(frames[-1]) == 1
    assert not anyone(frames, "fall")


def test_a_fallen_person_who_fades_has_not_recovered():
    actor = walker(0)
    actor.fall()
    actor.lie(3)
    chain, frames = watch([actor], 0)
    for second in range(300):
        (person,) = chain.step(frames[-1][0] + second, Frame())
        assert (person.fall, person.posture) == (True, Posture.LYING)
    assert person.unseen > 290


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fall_whose_points_end_on_the_way_down_is_found(seed):
    actor = walker(seed, (2.0, 0.0), (3.0, 0.0))
    actor.fall(0.0, 1.0)
    actor.lie(4)
    chain = load_chain(WALL, DEFAULT)
    for shot in filmed(actor.motion(), WALL, actor.rng):
        people = chain.step(shot.t, shot.frame if shot.joints[1, 2] > 0.3 else Frame())
    assert [(person.fall, person.posture) for person in people] == [(True, Posture.LYING)]


def test_a_helper_does_not_clear_the_alarm():
    def fallen(t):
        return t < 5 and (np.interp(t, (1, 2), (2.0, 2.9)), 0, np.interp(t, (1, 2), (1.6, 0.3)))

    frames = follow_tracks(fallen, lambda t: t > 30 and (3.2, 0.4, 1.6), seconds=40)
    assert sorted(person.fall for person in frames[-1]) == [False, True]


@pytest.mark.parametrize("tracks", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_of_two_people_only_the_one_who_fell_has_an_alarm(seed, tracks):
    faller, bystander = walker(seed, (4, -1.5), (3, -1.2)), walker(seed + 9, (4, 1.5), (2.2, 1.3))
    faller.fall(0.0)
    faller.lie(3)
    bystander.linger(faller.elapsed)
    people = watch([faller, bystander], seed, tracks=tracks)[1][-1][1]
    assert sorted((one.y > 0, one.fall) for one in people) == [(False, True), (True, False)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reflection_in_metal_is_not_a_person(seed):
    actor = walker(seed, (1.5, 0.0), (2.8, 0.0))
    actor.linger(8)
    frames = watch([actor], seed, flaws=Imperfections(metal=(Pose(3.8, 0.0, math.pi),)))[1]
    assert np.mean([len(people) == 1 for _, people in frames]) > 0.9


def test_a_second_radar_vetoes_what_only_the_first_sees():
    other = replace(WALL, mount_x=6.0, mount_yaw=math.pi)
    rng, veto = np.random.default_rng(0), GhostVeto()
    actors = walker(0, (2, -1), (3, -1)), walker(1, (2, 1.5), (3, 1.5))
    for actor in actors:
        actor.linger(5)
    person, ghost = (actor.motion() for actor in actors)
    first, second = ((SpotTracker(one), RadarSensor(Mount.of(one), rng)) for one in (WALL, other))
    for t in np.arange(0, 6, 0.1):
        veto.hear(second[0].step(t, second[1].frame(t, [person.at(t)])))
        alone = first[0].step(t, first[1].frame(t, [person.at(t), ghost.at(t)]))
        together = veto.filtered(alone)
    assert (len(alone.spots), [spot.y < 0 for spot in together.spots]) == (2, [True])
    assert len(veto.filtered(alone._replace(t=7.0)).spots) == 2, "a dead radar vetoes nothing"


def test_a_second_spot_at_the_knees_is_the_same_person():
    frames = follow_tracks(
        lambda t: (1 + 0.5 * t, 0, 1.5), lambda t: 2 < t < 5 and (0.8 + 0.5 * t, 0.1, 0.4)
    )
    assert {person.id for people in frames for person in people} == {0}
    assert not anyone(frames, "fall_suspected")


@pytest.mark.parametrize("speed", [0.0, 0.8])
def test_a_lost_spot_that_forms_again_low_is_no_fall(speed):
    def course(t):
        return not 2 < t < 2.4 and (1 + speed * t, 0, 0.35 if 2 < t < 5 else 1.5)

    frames = follow_tracks(course)
    assert not anyone(frames, "fall")
    assert [person.posture for person in frames[-1]] == [Posture.STANDING]


@pytest.mark.parametrize("distance", [1.5, 3.0, 5.0])
def test_height_that_grows_with_range_does_not_change_the_posture(distance):
    actor = walker(0, (distance, -1.0), (distance, 0.0))
    actor.sit_down(0.45)
    actor.stay_seated(3, fidget=0.02)
    frames = watch([actor], 0, flaws=Imperfections(height_gain=0.04))[1]
    assert [frames[at][1][0].posture for at in (12, -1)] == [Posture.STANDING, Posture.SITTING]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_driving_robot_takes_no_furniture_for_a_person(seed):
    chain = load_chain(ROBOT, DEFAULT)
    sensor, pose = RadarSensor(Mount.of(ROBOT), np.random.default_rng(seed)), ORIGIN
    points = 0
    for t in np.arange(0, 15, 0.055):
        pose = pose.driven(min(t, 1.0), 0.5 * math.sin(t), 0.055)
        frame = sensor.frame(t, [], pose)
        points += len(frame.points)
        assert chain.step(t, frame, pose) == []
    assert points > 2000


def test_people_outside_the_volume_or_in_a_zone_do_not_count():
    for change in {"volume": (0, 1, -1, 1, 0, 2)}, {"excluded_zones": (1, 9, -4, 4, -1, 3)}:
        assert not any(people for _, people in watch([walker(0)], 0, WALL.updated(change))[1])


def test_without_a_mount_the_posture_is_unknown_and_says_why():
    chain = load_chain(RadarBridgeSettings(), DEFAULT)
    shots = filmed(walker(0).motion(), WALL, np.random.default_rng(0))
    people = [person for shot in shots for person in chain.step(shot.t, shot.frame)]
    assert {(person.posture, person.reason) for person in people} == {(Posture.UNKNOWN, NO_MOUNT)}


def test_a_long_gap_starts_afresh():
    actor = walker(0)
    actor.linger(3)
    chain, frames = watch([actor], 0)
    assert chain.step(frames[-1][0] + 1, Frame())
    assert not chain.step(frames[-1][0] + 7, Frame())


@pytest.mark.parametrize(("height", "tilt"), [(2.5, 0.785), (2.0, 0.26), (0.7, -0.1)])
def test_a_walk_gives_the_mount(height, tilt):
    actor = walker(0)
    for distance in 1.5, 4.5, 1.5, 4.5, 1.5:
        actor.walk_to([(distance, 0.0)])
    shots = filmed(actor.motion(), replace(WALL, height=height, tilt=tilt), actor.rng)
    found = calibrate(((shot.t, shot.frame) for shot in shots), actor.build.height)
    assert found.height == pytest.approx(height, abs=0.15)
    assert found.tilt == pytest.approx(tilt, abs=0.06)


def test_the_papers_features():
    semi_axes = np.array([0.3, 0.3, 0.5])
    ellipsoid = Ellipsoid(np.array([2.0, 1.0, 1.2]), np.diag(semi_axes**2 / 7.815))
    volume = 4 / 3 * math.pi * semi_axes.prod()
    assert ellipsoid.features(ORIGIN) == pytest.approx([2, 1, 1.2, volume, 0, 0.8, 0.8], rel=0.02)
    heights = np.interp(np.arange(80), (20, 30), (1.3, 0.3))
    course = np.column_stack([0.01 * np.arange(80), np.zeros(80), heights])
    assert fall_features(course, 20) == pytest.approx([1.0, 0.1, 0.3], abs=0.01)


@pytest.mark.parametrize("tracks", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_someone_who_bends_over_a_fallen_person_and_leaves_does_not_clear_the_alarm(seed, tracks):
    faller = walker(seed, (4, -1.5), (3, -1.0))
    faller.fall()
    chest = faller.motion().joint("chest")[-1, :2]
    helper = Actor(Build(), np.random.default_rng(seed), Pose(4.5, 2.5, 0.0))
    helper.stand(faller.elapsed + 3)
    helper.walk_to([(chest[0], chest[1] + 0.45)])
    helper.bend(2)
    helper.linger(2)
    helper.walk_to([(4.5, 2.5)])
    helper.linger(2)
    people = watch([faller, helper], seed, tracks=tracks)[1][-1][1]
    assert [math.dist(chest, (one.x, one.y)) < 1.2 for one in people if one.fall] == [True]


def cloud(x, y, z, count=12, doppler=0.5):
    places = np.random.default_rng(0).normal((x, y, z), 0.04, (count, 3))
    return np.column_stack([places, np.full((count, 2), (doppler, 10.0))])


def spots_of(frames):
    tracker = SpotTracker(RadarBridgeSettings(), from_floor=True)
    return [tracker.step(0.1 * n, Frame(np.vstack(one))).spots for n, one in enumerate(frames)][-1]


def test_a_slow_point_is_clutter_only_beside_a_still_one():
    cupboard = [cloud(4, 1, 1, 4, doppler) for doppler in (0.0, 0.12, -0.12)]
    (spot,) = spots_of([[*cupboard, cloud(2, 0, 1.2, 4, 0.12)]] * 10)
    assert spot.x == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("far", "spots"), [(3, 1), (20, 2)])
def test_a_faint_cluster_beyond_a_person_is_their_reflection(far, spots):
    near = [cloud(2, 0, 1.2, 40)]
    assert len(spots_of([near] * 5 + [[*near, cloud(3, 2, 1, far, 1.5)]] * 20)) == spots


@pytest.mark.parametrize(("pause", "ids"), [(2, [0]), (30, [0, 1])])
def test_a_spot_that_forms_as_another_vanishes_nearby_is_the_same_person(pause, ids):
    here, there = [cloud(2, 0, 1.3)], [cloud(3.8, 0, 0.3)]
    frames = [here] * 40 + [[np.empty((0, 5))]] * pause + [there] * 8
    assert [spot.id for spot in spots_of(frames)] == ids
