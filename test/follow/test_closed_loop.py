"""The whole core against simulated people, sensors and a base with delay."""

from functools import partial

import numpy as np
import pytest

from sitpaa_ros.bench.follow import fusion, scenarios
from sitpaa_ros.bench.follow.contacts import Verdict
from sitpaa_ros.bench.follow.nav2 import graceful_law
from sitpaa_ros.bench.follow.trials import NAV2, OURS, Study
from sitpaa_ros.config import Config
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.uwb import ERROR_LEVELS

TYPICAL = ERROR_LEVELS["typical"]


def runs(scenario, count, **options):
    return Study("", scenario, range(count), **options).run(Config(), workers=1)


@pytest.mark.parametrize(
    ("goal", "command"), [(Pose(2, 0, 0), (0.25, 0)), (Pose(1, 0.5, 0.4636), (0.1, 0.243))]
)
def test_the_baseline_is_nav2s_law(goal, command):
    assert graceful_law(goal, 0.25, 0.75) == pytest.approx(command, abs=1e-3)


def test_it_keeps_to_the_path_better_than_nav2_with_less_jerk():
    results = runs(partial(scenarios.tour, speeds=(0.5, 0.8), errors=TYPICAL), 3, max_speed=1.0)
    off, jerk = (
        {name: np.mean([measure(run) for run in results[name]]) for name in results}
        for measure in (lambda run: run.path_errors.mean(), lambda run: run.jerk)
    )
    assert off[OURS] < 0.65 * off[NAV2]
    assert jerk[OURS] < jerk[NAV2]


def test_it_stays_put_while_the_person_shuffles_and_sits():
    results = runs(partial(scenarios.in_place, errors=TYPICAL), 6)
    assert sum(run.travel for run in results[OURS]) < 0.1 * sum(run.travel for run in results[NAV2])


@pytest.mark.parametrize(
    "scenario",
    [
        partial(scenarios.hazards, errors=ERROR_LEVELS["shadowed"]),
        partial(scenarios.hazards, errors=ERROR_LEVELS["pessimistic"]),
        partial(scenarios.steady_shadow, scan=True),
    ],
)
def test_23_it_never_drives_into_someone_who_stops_dead_or_turns_back(scenario):
    results = runs(scenario, 6, followers=[OURS])[OURS]
    assert min(run.closest_driving for run in results) > 0.1
    assert np.mean([run.travel for run in results]) > 3


def test_18_23_it_stops_for_falls_and_bystanders():
    outcomes = [fusion.outcome(Config(), seed) for seed in range(10)]
    delays = [one.fall_to_zero for one in outcomes if one.fall_to_zero is not None]
    assert not any(one.followed_a_bystander for one in outcomes)
    assert Verdict.AVOIDABLE not in [touch.verdict for one in outcomes for touch in one.contacts]
    assert len(delays) >= 2
    assert np.median(delays) < 1.0


@pytest.mark.parametrize("seed", [13, 16, 84])
def test_someone_who_stops_and_fades_from_a_moving_radar_has_not_fallen(seed):
    outcome = fusion.outcome(Config(), seed)
    assert not outcome.fell
    assert not outcome.alarm
