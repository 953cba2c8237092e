"""Whose legs may dismiss a suspected fall, and that none may end a confirmed one."""

import math

import pytest
from follow_rig import Rig, still

from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.tracking.people import Bystander


def suspect(rig, **fields):
    return rig.spot(**{"fall_suspected": True, "height": 1.2} | fields)


def beside(rig, metres):
    return rig.place[0], rig.place[1] + metres


def test_18_the_wearers_legs_walking_on_dismiss_a_suspicion_of_their_upright_spot():
    rig = Rig().driving()
    rig.radar = lambda: [suspect(rig), rig.spot(id=2, position=beside(rig, 2.5))]
    assert all(command.v > 0 for command in rig.walk(1))


@pytest.mark.parametrize("spot", [{"height": 0.9}, {"height": math.nan}, {"unseen": 0.4}])
def test_18_legs_dismiss_nothing_unless_the_spot_is_seen_upright(spot):
    rig = Rig().driving()
    assert rig.report([suspect(rig, **spot)]).reason is Reason.FALL_SUSPECTED


def test_19_a_suspicion_that_has_stopped_it_is_not_dismissed_half_way():
    rig = Rig().driving()
    rig.report([suspect(rig, height=0.9)], late=-0.01)
    rig.radar = lambda: [suspect(rig)]
    assert still(rig.walk(2))


def test_18_only_legs_that_stride_just_now_are_witnesses():
    shuffling, gliding, late = (Rig().driving() for _ in range(3))
    shuffling.run(LegState.LINGERING, 0.1)
    gliding.tracked["on_foot"] = False
    gliding.walk(0.1)
    late.silent = {"legs"}
    late.walk(0.4)
    for rig in shuffling, gliding, late:
        assert rig.report([suspect(rig)]).reason is Reason.FALL_SUSPECTED


def test_18_the_wearers_legs_never_vouch_for_someone_else():
    rig = Rig().driving()
    assert rig.report([suspect(rig, position=beside(rig, 0.6))]).reason is Reason.FALL_SUSPECTED
    rig = Rig().driving()
    both = [rig.spot(), suspect(rig, id=2, position=beside(rig, 0.4))]
    assert rig.report(both).reason is Reason.FALL_SUSPECTED


@pytest.mark.parametrize("apart", [0.4, 3.0])
def test_18_a_bystanders_legs_vouch_for_nobody(apart):
    rig = Rig().driving()
    rig.tracked["bystanders"] = [Bystander(1, beside(rig, apart), (0.6, 0.0))]
    rig.walk(0.1)
    assert rig.report([suspect(rig, position=beside(rig, apart))]).reason is Reason.FALL_SUSPECTED


def test_18_legs_that_walk_on_end_no_confirmed_fall():
    rig = Rig().driving()
    rig.radar = lambda: [suspect(rig, fall=True)]
    assert still(rig.walk(3))
    assert rig.enable() is Reason.FALL
