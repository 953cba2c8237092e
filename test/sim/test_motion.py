"""How people give way to the robot, and how the robot's body really moves."""

import numpy as np
import pytest
from sim_rig import actor, drive, stands, walks

from sitpaa_ros.bench.follow.contacts import contacts
from sitpaa_ros.body import JOINTS
from sitpaa_ros.config import Config
from sitpaa_ros.sim import troubles
from sitpaa_ros.sim.furniture import Furniture
from sitpaa_ros.sim.world import STEP

FAR_OFF = stands(50.0)
THROUGH = walks((2.5, 0), (-3, 0))
ANKLES = [JOINTS.index("left_ankle"), JOINTS.index("right_ankle")]


def corridor(left, right):
    return np.array([[-4, left, 4, left], [-4, -right, 4, -right]], dtype=float)


@pytest.mark.parametrize("start", [2.5, 0.9])
@pytest.mark.parametrize("speed", [0.4, 1.3])
def test_someone_goes_round_the_robot_and_back_to_their_path(start, speed):
    world = drive(walks((start, 0), (-3, 0), speed)).world
    (track,) = world.tracks()
    foot_speeds = np.linalg.norm(np.diff(track.joints[:, ANKLES], axis=0), axis=2) / STEP
    assert not contacts(world, [track])
    assert track.places[-1] == pytest.approx((-3, 0), abs=0.1)
    assert np.linalg.norm(np.diff(track.places, axis=0), axis=1).max() / STEP < speed + 0.6
    assert foot_speeds.max() < 6.0
    assert np.mean(foot_speeds.min(axis=1) < 0.25) > 0.85  # one foot is on the floor


def test_they_take_the_side_that_has_room():
    places = drive(THROUGH, walls=corridor(0.4, 1.2)).world.tracks()[0].places
    assert places[-1, 0] < -2.9
    assert -1.0 < places[:, 1].min() < -0.5
    assert places[:, 1].max() < 0.15


def test_they_wait_where_they_cannot_pass():
    world = drive(THROUGH, walls=corridor(0.5, 0.5)).world
    (track,) = world.tracks()
    assert 0.55 < track.places[-1, 0] < 1.2
    assert track.labels[-1] == "stopped"
    assert np.ptp(track.joints[-1, ANKLES, 2]) < 0.01
    assert not contacts(world, [track])


def test_they_go_on_when_the_robot_has_left():
    away = troubles.Carried(6.0, 3.0, x=-4.0)
    world = drive(THROUGH, walls=corridor(0.5, 0.5), troubles=[away]).world
    assert world.tracks()[0].places[-1, 0] < -2.9
    assert world.t > THROUGH.duration + 5.0


def test_someone_who_falls_does_not_dodge():
    person = actor(1.0)
    person.fall(bearing=np.pi)
    motion = person.motion()
    assert drive(motion).world.tracks()[0].joints[-1] == pytest.approx(motion.joints[-1])


@pytest.mark.parametrize("radius", [0.25, 0.4])
@pytest.mark.parametrize(
    "room", [{"walls": np.array([[1.0, -1, 1, 1]])}, {"furniture": [Furniture("post", (1.1, 0))]}]
)
def test_the_room_stops_the_body_while_the_wheels_spin(room, radius):
    config = Config(follower=Config().follower.updated({"robot_radius": radius}))
    world = drive(FAR_OFF, 0.5, config, **room).world
    assert world.base.pose.x == pytest.approx(1.0 - radius, abs=0.015)
    assert world.base.odometry.pose.x > 2.5
    assert (world.history.blocked[0], world.history.blocked[-1]) == (False, True)
    assert world.history.speeds[-1] == 0


@pytest.mark.parametrize(
    ("trouble", "missed"),
    [
        (troubles.Held(1.0, 2.0), (-1.0, 0, 0)),
        (troubles.WheelSlip(1.0, 2.0, 0.5, 0.5), (-0.5, 0, 0)),
        (troubles.Carried(1.0, 2.0, x=0.0, y=1.0), (-1.0, 1.0, 0)),
        (troubles.Turned(4.0, 2.0, 1.0), (-1.0, 0, 1.0)),
    ],
)
def test_odometry_misses_slip_and_handling(trouble, missed):
    base = drive(FAR_OFF, 0.5, troubles=[trouble]).world.base
    assert np.subtract(base.pose, base.odometry.pose) == pytest.approx(missed, abs=0.06)


def test_frozen_odometry_stands_while_the_robot_drives():
    run = drive(FAR_OFF, 0.5, troubles=[troubles.FrozenOdometry(1.0)])
    assert run.odometry[-1] == run.odometry[11]
    assert run.odometry[-1].v == 0.5
    assert run.world.base.pose.x > 2.5
