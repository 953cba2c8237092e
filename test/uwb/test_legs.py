"""The tracker and both classifiers, on simulated people."""

import math
from collections import deque

import numpy as np
import pytest

from sitpaa_ros.bench.legs import paper
from sitpaa_ros.bench.legs.scoring import answers
from sitpaa_ros.bench.legs.tuning import _voted
from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.legs.paper import majority
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_estimator
from sitpaa_ros.sim.encounters import encounter
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.uwb import UwbErrors, modules_on, true_ranges

KNEES = np.array([[2.0, 0.6, 0.55], [2.0, 0.4, 0.55]])


def track(robot_at, error_at=lambda t: 0.0, knees=KNEES, seconds=8.0):
    estimator, rng, people = leg_estimator(LegSettings()), np.random.default_rng(1), []
    for t in np.arange(0, seconds, 0.1).tolist():
        metres = true_ranges(knees, robot_at(t)) + error_at(t) + rng.normal(0, 0.02, 4)
        people.append(estimator.step(Ranges.of(t, metres.tolist()), robot_at(t)))
    return people


def test_the_robots_own_motion_is_not_walking():
    people = track(lambda t: Pose(0.8 * math.sin(t), 0.0, 0.3 * math.sin(2 * t)))
    assert LegState.WALKING not in [person.state for person in people]
    assert math.dist(people[-1].position, (2.0, 0.5)) < 0.2


def test_turning_reveals_a_person_behind_the_antennas():
    people = track(lambda t: Pose(yaw=0.7 * max(t - 1, 0)), knees=KNEES * [-1, 1, 1], seconds=4.0)
    assert people[5].position[0] > 0
    assert math.dist(people[-1].position, (-2.0, 0.5)) < 0.4


@pytest.mark.parametrize("links", [(1, 0, 0, 0), (1, 1, 0, 0), (1, 1, 1, 1)])
def test_a_shadow_neither_moves_the_person_nor_walks(links):
    people = track(lambda t: ORIGIN, lambda t: 1.2 * np.array(links) * (3 < t < 6))
    assert max(math.dist(person.position, (2.0, 0.5)) for person in people[10:]) < 0.35
    assert LegState.WALKING not in [person.state for person in people]
    assert people[45].shadow == pytest.approx(1.2, abs=0.2)


@pytest.mark.parametrize(("depth", "fading_time"), [(0.5, 0.25), (0.5, 0.3), (0.6, 0.4)])
def test_a_shadow_that_ends_gradually_leaves_none_behind(depth, fading_time):
    people = track(
        lambda t: ORIGIN, lambda t: depth * (t > 2) * np.clip((4 - t) / fading_time, 0, 1)
    )
    assert people[-1].shadow == 0
    assert math.dist(people[-1].position, (2.0, 0.5)) < 0.35


def test_one_leg_is_enough_but_one_antenna_is_not():
    one_leg = track(lambda t: ORIGIN, lambda t: np.where([t > 2, t > 2, 0, 0], np.nan, 0))[-1]
    one_antenna = track(lambda t: ORIGIN, lambda t: np.where([t > 2, 0, t > 2, 0], np.nan, 0))[-1]
    assert math.dist(one_leg.position, (2.0, 0.5)) < 0.3
    assert one_antenna.state == LegState.UNKNOWN
    assert "antenna" in one_antenna.reason


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, -1.0, 0.0, 1e300])
def test_a_bad_range_is_dropped(bad):
    people = track(
        lambda t: ORIGIN, lambda t: np.array([bad - 3 if round(t, 1) == 3 else 0, 0, 0, 0])
    )
    assert all(math.dist(person.position, (2.0, 0.5)) < 0.3 for person in people[10:])


def test_without_odometry_the_state_is_unknown():
    person = leg_estimator(LegSettings()).step(Ranges.of(0, [2, 2, 2, 2]), None)
    assert (person.state, "odom" in person.reason) == (LegState.UNKNOWN, True)


@pytest.mark.parametrize("rate", [5, 10, 50])
@pytest.mark.parametrize("moving", [False, True])
def test_walking_is_told_from_standing_at_any_rate(rate, moving):
    rng = np.random.default_rng(rate)
    actor = Actor(Build(), rng)
    actor.stand(5)
    actor.walk_to([[2, 0], [3, 2]], 0.8)
    actor.stand(4)
    motion = actor.motion()
    times = np.arange(0, motion.duration, 1 / rate)
    seen = encounter(motion, modules_on(motion.at(times)), times, rng, UwbErrors(), moving=moving)
    walking = answers(leg_estimator(LegSettings()), seen) == LegState.WALKING
    assert walking[seen.states == LegState.WALKING].mean() > 0.75
    assert walking[seen.states == LegState.STOPPED].mean() < 0.02


def test_both_methods_tell_the_papers_four_scenarios():
    trials = [paper.trial((0, person, paper.TESTING)) for person in range(3)]
    for state in list(LegState)[1:]:
        for method, least in ("vote", 0.6), ("default", 0.85):
            assert np.mean([t.single[method][state] == state for t in trials]) > least, (
                state,
                method,
            )


@pytest.mark.parametrize("votes", [3, 5])
def test_tuning_counts_votes_as_the_method_does(votes):
    states = np.random.default_rng(0).integers(1, 5, 300)
    live = [majority(deque(states[: end + 1].tolist(), votes)) for end in range(len(states))]
    assert _voted(states, votes).tolist() == live


def test_a_model_trained_on_own_recordings_is_used(sitpaa, tmp_path):
    pytest.importorskip("torch")
    assert sitpaa("simulate", "--out", tmp_path / "run")[0] == 0
    ranges, model, config = tmp_path / "run/ranges.csv", tmp_path / "m.onnx", tmp_path / "c.yaml"
    train = "train", "legs", ranges, "--no-clips", "--people", 4, "--epochs", 1, "--workers", 1
    assert sitpaa(*train, "--out", model)[0] == 0
    assert "already exists" in sitpaa(*train, "--out", model)[2]
    config.write_text(f"leg_state: {{ros__parameters: {{legs_model: {model}}}}}")
    shipped, own = (
        sitpaa("replay", ranges, "--jsonl", *more) for more in ([], ["--config", config])
    )
    assert own[0] == 0
    assert own[1] != shipped[1]
