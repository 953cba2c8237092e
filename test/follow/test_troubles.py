"""Bad readings and mishaps, with the whole stack in closed loop."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sim_rig import stands, walks

from sitpaa_ros.bench.follow.safety import score
from sitpaa_ros.config import Config
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim import troubles as kinds
from sitpaa_ros.sim.scenario import Scenario, load_scenario
from sitpaa_ros.sim.world import STEP, World

ROOM = np.array([[-5, -3, 12, -3], [12, -3, 12, 3], [12, 3, -5, 3], [-5, 3, -5, -3]], float)
POSTS = np.array([[x, y, x + 0.3, 1.4 * y] for x in range(-3, 12, 2) for y in (-2.1, 2.1)], float)
AWAY = walks((1.5, 0.0), (9.0, 0.5), 0.45, after=2.0)
either_way = pytest.mark.parametrize("scan", [False, True])


class Run:
    def __init__(self, person, *troubles, config=None, **options):
        walls = np.concatenate([ROOM, POSTS])
        scenario = (
            replace(person, **options)
            if isinstance(person, Scenario)
            else Scenario(person, walls=walls, troubles=troubles, **options)
        )
        self.world = World(scenario, config or Config())
        self.log = closed_loop.run(self.world, config or Config())
        self.score = score(self.world, self.log)
        self.places = np.array(self.world.history.robot)[:, :2]

    def sent(self, start=0.0, end=1e6):
        return self.log.sent[round(start / STEP) : round(end / STEP)]

    def first(self, reason):
        return next(step * STEP for step, one in enumerate(self.log.sent) if one.reason is reason)

    @property
    def travel(self):
        return np.linalg.norm(np.diff(self.places, axis=0), axis=1).sum()


@either_way
@pytest.mark.parametrize(
    "shadow",
    [
        kinds.Shadow(3, 4, "all", depth=1.0, rise=1.0),
        kinds.Shadow(3, 1.5, "tag_a", depth=0.45, rise=0.05),
        kinds.Shadow(3, 1.5, "tag_b", depth=0.45, rise=0.5),
        kinds.Shadow(2, 6, "all", depth=1.6, rise=5.0),
    ],
    ids=str,
)
def test_15_it_stands_while_the_person_stands_through_a_shadow(shadow, scan):
    runs = [Run(stands(1.2, seconds=8), shadow, scan=scan, seed=seed) for seed in range(5)]
    assert [run.score.first_motion for run in runs] == [None] * 5


@pytest.mark.parametrize("start", [-5.0, 6.0])
def test_23_by_uwb_alone_it_survives_the_deepest_shadow_that_it_cannot_see(start):
    run = Run(AWAY, kinds.Shadow(start, links="all", depth=1.6, rise=5.0))
    assert run.travel > 4
    assert run.score.contacts == []


@pytest.mark.parametrize(
    ("trouble", "reason", "named"),
    [
        (kinds.FrozenRanges(8, 5, "all"), Reason.FROZEN_RANGES, "modules a and b"),
        (kinds.FrozenRanges(8, 5, "tag_b"), Reason.FROZEN_RANGES, "module b"),
        (kinds.FrozenRanges(8, 5, "left_a"), Reason.FROZEN_RANGES, "module a to the left leg"),
        (kinds.FrozenScan(8, 5), Reason.FROZEN_SCAN, "scanner"),
        (kinds.FrozenRadar(8, 5), Reason.FROZEN_RADAR, "radar"),
        (kinds.FrozenOdometry(8, 5), Reason.FROZEN_ODOMETRY, "odom"),
    ],
    ids=str,
)
def test_10_a_frozen_sensor_stops_it_within_a_second_and_is_named(trouble, reason, named):
    run = Run(AWAY, trouble, scan=True, radar=reason is Reason.FROZEN_RADAR)
    assert run.sent(7.9)[0].v > 0.2
    assert {(one.reason, one.v, one.w) for one in run.sent(9, 13)} == {(reason, 0, 0)}
    assert named in run.sent(9)[0].explanation
    assert any(one.v for one in run.sent(14))


def test_10_modules_that_freeze_while_it_is_parked_are_named_too():
    run = Run(stands(1.5, seconds=6), kinds.FrozenRanges(2, links="all"))
    assert run.log.sent[-1].reason is Reason.FROZEN_RANGES


def test_10_a_link_that_freezes_is_named_as_soon_as_its_leg_moves():
    run = Run(walks((1.2, 0), (2.0, 0), 0.6, after=2.0), kinds.FrozenRanges(1.5, links="left_b"))
    assert run.first(Reason.FROZEN_RANGES) < 4
    assert run.travel == 0


@pytest.mark.parametrize(("scan", "within"), [(True, 1.5), (False, 5.0)])
def test_04_held_while_its_wheels_spin_it_stops_for_good_and_says_that_it_is_stuck(scan, within):
    run = Run(walks((2.0, 0), (8.0, 0), 1.0, after=2.0), kinds.Held(8.5, 6), scan=scan)
    assert 8.5 < run.first(Reason.STUCK) < 8.5 + within
    assert run.log.sent[-1][:3] == (Mode.DISABLED, Reason.STUCK, 0)


@either_way
@pytest.mark.parametrize(
    "hands", [kinds.Turned(3, yaw=1.2), kinds.Carried(3, yaw=-1.0, x=-0.8)], ids=str
)
def test_15_turned_or_carried_by_hand_it_does_not_set_off_and_says_so(hands, scan):
    run = Run(stands(1.4, seconds=7), hands, scan=scan)
    assert run.score.first_motion is None
    if scan or type(hands) is kinds.Turned:  # ranges that only lengthen may as well be a shadow
        assert 3 < run.first(Reason.HANDLED) < 5


@either_way
@pytest.mark.parametrize("seed", range(3))
def test_20_it_finds_a_person_who_starts_behind_it_within_half_a_metre(scan, seed):
    run = Run(walks((-1.5, 0.1), (-4.7, 0.3), 0.5, after=3.0), scan=scan, seed=seed)
    assert run.places[:, 0].max() < 0.5
    assert run.places[-1, 0] < -0.5


@either_way
@pytest.mark.parametrize("side", [-1, 1])
def test_20_it_finds_a_person_who_passes_close_beside_it(scan, side):
    run = Run(walks((2.0, 0.7 * side), (-4.7, 0.7 * side), 0.6, after=2.0), scan=scan)
    assert run.places[:, 0].max() < 0.5
    assert run.places[-1, 0] < -0.5


@either_way
def test_20_with_swapped_antennas_it_holds_and_says_so(scan):
    person = walks((1.5, 0.6), (7.0, 1.5), 0.5, after=2.0)
    run = Run(person, kinds.SwappedAntennas(), scan=scan)
    assert run.log.sent[-1][:3] == (Mode.HOLDING, Reason.ANTENNAS_SWAPPED, 0)
    assert run.travel < (0.5 if scan else 1.5)


@either_way
@pytest.mark.parametrize("leg", ["left", "right"])
def test_20_a_module_that_falls_off_is_named(leg, scan):
    run = Run(AWAY, kinds.DroppedModule(8, leg=leg), scan=scan)
    last = run.log.sent[-1]
    assert (last.reason, last.detail, last.v) == (
        Reason.MODULE_DROPPED,
        f"the {leg} leg's module",
        0,
    )


def test_20_a_module_that_lies_a_step_from_its_wearer_is_named_in_the_end():
    person = walks((1.5, 0.0), (3.0, 0.0), 0.5, after=2.0)
    long = replace(person, joints=np.pad(person.joints, ((0, 240), (0, 0), (0, 0)), "edge"))
    long = replace(long, labels=np.pad(person.labels, (0, 240), "edge"))
    assert Run(long, kinds.DroppedModule(1)).log.sent[-1].reason is Reason.MODULE_DROPPED


@either_way
def test_a_lasting_shadow_on_one_leg_is_no_dropped_module(scan):
    run = Run(AWAY, kinds.Shadow(1, links="left", depth=1.2), scan=scan)
    assert Reason.MODULE_DROPPED not in {one.reason for one in run.log.sent}
    assert run.travel > 3


@pytest.mark.parametrize("yaw", [math.pi / 2, -math.pi / 2, math.pi])
def test_13_a_scanner_that_is_turned_is_named(yaw):
    run = Run(AWAY, kinds.MisplacedScanner(yaw=yaw), scan=True)
    assert run.first(Reason.SCAN_MISMATCH) < 10
    assert run.travel < 1.5


@pytest.mark.parametrize("scanner", ["all_round", "wide", "zeros"])
@pytest.mark.parametrize("mount", [{}, {"scan_x": 0.15, "scan_yaw": 0.6}])
def test_it_follows_at_the_gap_with_any_scanner_on_any_mount(scanner, mount):
    config = replace(Config(), follower=Config().follower.updated(mount))
    run = Run(AWAY, config=config, scan=True, scanner=scanner)
    assert run.score.final_gap == pytest.approx(1.2, abs=0.15)
    assert not [one for one in run.log.sent[50:] if one.mode in (Mode.HOLDING, Mode.DISABLED)]


@pytest.mark.parametrize("name", ["behind_start", "flat_tour_wrong_way"])
def test_20_it_never_drives_far_the_wrong_way_in_the_reported_homes(name, data):
    path = data("lidar").parents[1] / "cases/home" / f"{name}.yaml"
    if not Path(path).exists():
        pytest.skip("needs the home cases beside the data sets")
    run = Run(load_scenario(str(path)))
    person = run.world.tracks()[0].places
    steps = np.diff(run.places, axis=0)
    towards = np.sum(steps * (person - run.places)[1:], axis=1) > 0
    assert np.linalg.norm(steps[~towards], axis=1).sum() < 0.5
    assert run.travel > 2
