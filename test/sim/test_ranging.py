"""UWB errors from geometry and from troubles."""

import numpy as np
import pytest
from sim_rig import ONLY_OBSTRUCTION, actor, drive, stands, walks

from sitpaa_ros.config import Config
from sitpaa_ros.sim import troubles
from sitpaa_ros.sim.uwb import ERROR_LEVELS, modules_on, random_shadows, true_ranges

PERSON = stands(2.0)
AWAY = walks((1.5, 0), (5, 0))


def lengthening(person=PERSON, errors=ONLY_OBSTRUCTION, **scenario):
    return drive(person, errors=errors, **scenario).ranges - drive(person).ranges


def test_without_errors_the_ranges_are_exact_even_through_a_wall():
    run = drive(PERSON, walls=np.array([[1.0, -1, 1, 1]]))
    exact = true_ranges(modules_on(PERSON.joints[0]), run.world.base.pose)
    assert run.ranges[0] == pytest.approx(exact, abs=0.005)


def test_typical_errors_in_an_empty_hall_are_centimetres():
    errors = np.array([lengthening(AWAY, ERROR_LEVELS["typical"], seed=seed) for seed in range(4)])
    assert 0.04 < np.nanmean(errors) < 0.11
    assert np.nanmax(errors) < 0.35
    assert 0.005 < np.isnan(errors).mean() < 0.05


def test_a_wall_lengthens_only_the_links_through_it_and_loses_some_ranges():
    errors = lengthening(walls=np.array([[0.5, 0.05, 0.5, 1]]))
    assert (np.nanmean(errors[:, ::2], axis=0) > 0.09).all()
    assert np.isnan(errors[:, ::2]).any()
    assert np.nanmax(np.abs(errors[:, 1::2])) < 0.03


def test_a_bystander_shadows_the_links_as_they_pass():
    errors = lengthening(stands(2.0, seconds=5), bystanders=[walks((1, -2), (1, 2))])
    assert (np.nanmax(errors, axis=0) > 0.13).all()
    assert np.nanmax(np.abs(errors[[0, -1]])) < 0.03


def test_the_near_leg_shadows_the_far_one():
    left, right = np.nanmean(lengthening(stands(2.0, yaw=np.pi / 2)).reshape(-1, 2, 2), axis=(0, 2))
    assert left < 0.01
    assert 0.03 < right < 0.35


def test_sitting_pitches_the_modules():
    person = actor(2.0)
    person.sit_down(seat_height=0.42)
    assert (np.nanmean(lengthening(person.motion())[-20:], axis=0) > 0.08).all()


def test_a_scripted_shadow_rises_and_fades_on_its_links():
    shadow = troubles.Shadow(1.0, 2.0, "left_b right", depth=0.8, rise=1.0)
    errors = drive(PERSON, troubles=[shadow]).ranges - drive(PERSON).ranges
    expected = np.outer([0, 0.4, 0.8, 0.4, 0], [0, 1, 1, 1])
    assert errors[[10, 15, 25, 35, 40]] == pytest.approx(expected, abs=0.011)


def test_shadows_add_up_to_the_deepest_measured_and_may_be_there_from_the_first_round():
    both = [troubles.Shadow(-1.0, depth=1.2)] * 2
    assert (drive(PERSON, troubles=both).ranges - drive(PERSON).ranges) == pytest.approx(1.6)


def test_random_shadows_span_every_link_set_and_rise():
    shadows = random_shadows(1.0, 600.0, np.random.default_rng(0))
    assert len({tuple(one.mask) for one in shadows}) == 15
    assert min(one.rise for one in shadows) < 0.06 < 4.5 < max(one.rise for one in shadows)
    assert min(one.start for one in shadows) < 0


def test_a_frozen_tag_repeats_its_last_line_and_thaws():
    ranges = drive(AWAY, troubles=[troubles.FrozenRanges(2.0, 1.0, "tag_a")]).ranges
    true = drive(AWAY).ranges
    assert (ranges[20:30, ::2] == true[19, ::2]).all()
    assert (ranges[:, 1::2] == true[:, 1::2]).all()
    assert (ranges[31:] == true[31:]).all()


def test_repeats_have_their_share():
    ranges = drive(stands(20.0), v=1.0, troubles=[troubles.RepeatedRanges(share=0.45)]).ranges
    assert np.mean(np.diff(ranges[10:], axis=0) == 0) == pytest.approx(0.45, abs=0.1)


def test_a_gap_loses_its_links():
    lost = np.isnan(drive(PERSON, troubles=[troubles.RangeGap(0.95, 0.5, "left")]).ranges)
    assert lost[10:15, :2].all()
    assert lost.sum() == 10


def test_a_dropped_module_stays_where_it_fell():
    ranges = drive(AWAY, troubles=[troubles.DroppedModule(1.5, leg="right")]).ranges
    assert np.ptp(ranges[20:, 2:], axis=0).max() == 0
    assert ranges[-1, 0] - ranges[-1, 2] > 2.0


def test_swapped_antennas_swap_the_links():
    aside = stands(1.5, 1.0)
    swapped = drive(aside, troubles=[troubles.SwappedAntennas()]).ranges
    assert (swapped == drive(aside).ranges[:, [1, 0, 3, 2]]).all()


def test_the_antennas_are_where_the_settings_say():
    config = Config(
        uwb_ranging=Config().uwb_ranging.updated({"baseline": 0.4}),
        leg_state=Config().leg_state.updated({"uwb_x": 0.2, "uwb_y": 0.1, "uwb_z": 1.0}),
    )
    antennas = np.array([(0.2, 0.3, 1.0), (0.2, -0.1, 1.0)])
    exact = np.linalg.norm(modules_on(PERSON.joints[0])[:, None] - antennas, axis=2).ravel()
    assert drive(PERSON, config=config).ranges[0] == pytest.approx(exact, abs=0.005)
