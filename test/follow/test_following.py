"""What the follower does when all is well."""

import math

import numpy as np
import pytest
from follow_rig import Rig, empty_scan, still

from sitpaa_ros.follow.gate import Mode
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.posture import Posture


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


@pytest.mark.parametrize("sensor", ["scan", "radar"])
def test_the_nearer_sensor_overrules_a_shadowed_range(sensor):
    rig = Rig()

    def true_gap():
        return gap(rig) - 1.3

    if sensor == "scan":
        rig.scan = lambda: np.where(abs(np.arange(360) - 180) < 4, true_gap(), np.inf)
    else:
        rig.radar = lambda: [rig.spot(position=(rig.place[0] - 1.3, 0.0))]
    rig.walk(10, (0.3, 0.0))
    assert 0.85 < true_gap() < 1.3


def test_it_stops_when_the_wearers_spot_comes_at_it_whatever_uwb_says():
    rig = Rig().driving()
    start, (x, y) = rig.t, rig.place
    rig.radar = lambda: [rig.spot(position=(x - 1.2 * (rig.t - start), y))]
    assert rig.walk(0.5)[-1].v == 0
    assert rig.command.reason is Reason.PERSON_APPROACHING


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
    assert rig.follower.enable(rig.t) is None
    rig.walk(8)
    assert math.dist(rig.robot[:2], (2.2, 0.5)) > 1.25
