"""What the follower does when all is well."""

import math

import numpy as np
import pytest
from follow_rig import Rig, empty_scan, still

from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.posture import Posture
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import Sighting


def gap(rig):
    return math.dist(rig.place, rig.robot[:2])


def test_it_finishes_its_approach_and_shuffling_does_not_move_the_goal():
    rig = Rig().driving()
    rig.run(LegState.STOPPED, 0.3)
    goal = rig.place
    rig.run(LegState.LINGERING, 1.5, (0.3, 0.1))
    rig.run(LegState.LINGERING, 6)
    assert rig.command.mode is Mode.PARKED
    assert math.dist(goal, rig.robot[:2]) == pytest.approx(1.2, abs=0.1)
    assert still(rig.run(LegState.LINGERING, 2, (0.0, 0.3)))


def test_sitting_down_halts_it_only_nearby():
    rig = Rig().driving()
    commands = [(gap(rig), rig.run(LegState.SIT_STAND, 0.1)[0]) for _ in range(40)]
    assert all((command.v > 0) == (distance >= 2.0) for distance, command in commands)
    assert rig.command.reason is Reason.PERSON_SIT_STAND


def test_one_lunge_on_the_spot_does_not_start_it():
    assert still(Rig().walk(0.4, (0.3, 0.0)))


def test_someone_who_creeps_a_metre_away_is_followed():
    rig = Rig()
    rig.place = (2.4, 0.0)
    assert still(rig.run(LegState.LINGERING, 6, (0.1, 0.0)))
    assert not still(rig.run(LegState.LINGERING, 5, (0.1, 0.0)))


def test_it_never_closes_in_on_someone_who_turns_back():
    rig = Rig().driving()
    assert {(c.v, c.reason) for c in rig.walk(1.5, (-0.5, 0.0))} == {(0, Reason.PERSON_APPROACHING)}


def test_a_noisy_velocity_does_not_let_it_nudge_towards_them():
    rig = Rig().driving()
    assert {rig.walk(0.1, (-speed, 0.0))[0].v for speed in (0.5, 0.1, 0.2, 0.5, 0.0)} == {0}


def test_it_does_not_close_in_on_someone_nearby_who_came_at_it_and_may_have_fallen():
    rig = Rig(place=(1.6, 0.0)).driving()
    rig.run(LegState.LINGERING, 0.5, (-0.5, 0.0))
    assert {one.v for one in rig.run(LegState.STOPPED, 5)} == {0}


def test_it_keeps_up_with_a_brisk_walk():
    rig = Rig(max_speed=1.6)
    rig.walk(20, (1.4, 0.0))
    assert rig.command.v == pytest.approx(1.4, abs=0.02)
    assert gap(rig) < 1.7


@pytest.mark.parametrize(("speed", "rounding"), [(0.45, 0.42), (1.0, 0.7)])
def test_it_goes_round_a_corner_on_the_persons_trail(speed, rounding):
    rig, nearest = Rig(), math.inf
    rig.walk(3 / speed, (speed, 0.0))
    corner = rig.place
    for step in range(150):
        rig.walk(0.1, (0.0, speed)) if step < 30 / speed else rig.run(LegState.STOPPED, 0.1)
        nearest = min(nearest, math.dist(rig.robot[:2], corner))
    assert nearest < rounding


def test_acceleration_changes_no_faster_than_the_jerk_limit():
    speeds = [
        0,
        0,
        *(command.v for command in Rig(max_jerk=2.0, max_speed=1.2).walk(8, (0.9, 0.0))),
    ]
    assert np.abs(np.diff(speeds, 2)).max() / 0.01 <= 2.0 + 1e-6


def test_an_obstacle_slows_and_stops_it():
    rig = Rig()
    rig.scan = lambda: np.where(abs(np.arange(360) - 195) < 3, 1.0 - rig.robot.x, np.inf)
    rig.walk(6)
    assert 0.2 < rig.robot.x < 0.9
    assert rig.command.v < 0.05


def test_too_close_to_measure_is_not_free_space():
    rig = Rig()
    rig.scan = lambda: np.where(np.arange(360) == 180, -np.inf, empty_scan())
    assert {command.v for command in rig.walk()} == {0}
    assert rig.command.reason is Reason.OBSTACLE


def test_zero_for_no_return_is_free_space():
    rig = Rig()
    for _ in range(20):
        rig.follower.add_scan(rig.t, Scan(rig.t, -math.pi, math.pi / 360, 0.0, 10.0, np.zeros(720)))
        rig.walk(0.1)
    assert rig.command.v > 0.3


def test_it_goes_on_behind_someone_who_slows_down_in_a_corner():
    rig = Rig().driving()
    assert {one.mode for one in rig.run(LegState.LINGERING, 3, (0.25, 0.1))} == {Mode.FOLLOWING}
    assert rig.run(LegState.LINGERING, 2.5, (0.05, 0.0))[-1].mode is Mode.APPROACHING


def test_in_doubt_of_the_side_it_turns_once_before_it_drives():
    rig = Rig()
    rig.tracked["other_side"] = 0.1
    commands = rig.walk(3)
    probing = [one for one in commands if one.reason is Reason.FINDING_SIDE]
    assert 5 <= len(probing) <= 7
    assert all(one.v == 0 and one.w != 0 for one in probing)
    assert rig.command.v > 0.3


def test_it_holds_while_its_person_sits_but_not_for_a_seated_bystander():
    rig, posture = Rig(), Posture.SITTING
    rig.radar = lambda: [rig.spot(posture=posture), Sighting(2, (3.0, 2.5), Posture.SITTING)]
    assert {command.reason for command in rig.walk()} == {Reason.PERSON_SITTING}
    posture = Posture.STANDING
    assert still(rig.run(LegState.STOPPED, 1))
    rig.driving()


def test_seated_posture_joins_the_fused_posture():
    rig = Rig()
    rig.radar = lambda: [rig.spot(posture=Posture.SITTING)]
    rig.sound = lambda: Sighting(posture=Posture.SITTING, seated_posture="leaning_back")
    rig.run(LegState.STOPPED, 0.5)
    fused = rig.follower.inputs.postures.fused
    assert (fused(rig.t).id, fused(rig.t).seated_posture) == (1, "leaning_back")
    assert fused(rig.t + 5).posture == Posture.UNKNOWN


def test_it_does_not_take_the_old_trail_after_the_person_went_on_unseen():
    rig = Rig()
    rig.walk(6, (1.0, 0.0))
    rig.silent = {"legs"}
    rig.walk(5, (-1.0, 0.6))
    rig.silent = set()
    rig.walk(2, (0.0, 0.6))
    rig.run(LegState.STOPPED, 15)
    assert rig.command.mode is Mode.PARKED
    assert gap(rig) == pytest.approx(1.2, abs=0.15)


def test_it_keeps_a_bodys_length_from_someone_who_fell_and_faded():
    rig = Rig()
    rig.radar = lambda: [rig.spot(), Sighting(2, (2.2, 0.5), fall=True, unseen=5.0)]
    rig.run(LegState.STOPPED, 0.1)
    rig.follower.alarm.acknowledge()
    rig.place = (3.0, 0.0)
    rig.run(LegState.STOPPED, 0.5)
    assert rig.enable() is None
    rig.walk(8)
    assert math.dist(rig.robot[:2], (2.2, 0.5)) > 1.25
