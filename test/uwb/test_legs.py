"""Both leg classifiers, on simulated people."""

import json
from collections import deque
from pathlib import Path

import numpy as np
import pytest

from sitpaa_ros.bench.legs import paper
from sitpaa_ros.bench.legs.scoring import answers
from sitpaa_ros.bench.legs.tuning import _voted
from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.features import FEATURES
from sitpaa_ros.legs.paper import majority
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.models.network import SHIPPED
from sitpaa_ros.sim.encounters import encounter
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.uwb import UwbErrors, modules_on

SAMPLES = Path(__file__).parents[1] / "samples"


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
    walking = answers(leg_classifier(LegSettings()), seen) == LegState.WALKING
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


def renamed(path, features):
    onnx = pytest.importorskip("onnx")
    model = onnx.load(SHIPPED / "legs.onnx")
    saved = {"kind": "legs", "version": 1, "features": features}
    onnx.helper.set_model_props(model, {"sitpaa": json.dumps(saved)})
    onnx.save(model, path)
    return LegSettings(legs_model=str(path))


def stroll():
    rng = np.random.default_rng(0)
    actor = Actor(Build(), rng)
    actor.stand(4)
    actor.walk_to([[3, 0], [4, 2]], 0.7)
    motion = actor.motion()
    times = np.arange(0, motion.duration, 0.1)
    return encounter(motion, modules_on(motion.at(times)), times, rng, UwbErrors(), moving=False)


def test_a_model_of_format_1_which_names_no_features_still_tells_walking():
    seen, settings = stroll(), LegSettings(legs_model=str(SAMPLES / "legs_model_v1.onnx"))
    walking = answers(leg_classifier(settings), seen) == LegState.WALKING
    assert walking[seen.states == LegState.WALKING].mean() > 0.8
    assert not walking[:35].any()


def test_a_model_gets_the_features_that_it_names(tmp_path):
    seen = stroll()
    shipped, same, shuffled = (
        answers(leg_classifier(settings), seen).tolist()
        for settings in (
            LegSettings(),
            renamed(tmp_path / "same.onnx", FEATURES),
            renamed(tmp_path / "shuffled.onnx", FEATURES[::-1]),
        )
    )
    assert shipped == same != shuffled
    with pytest.raises(InputError, match="takes the feature 'mood'; upgrade"):
        leg_classifier(renamed(tmp_path / "newer.onnx", ["mood", *FEATURES[1:]]))


def test_training_can_start_from_exactly_a_saved_model(tmp_path):
    pytest.importorskip("torch")
    from sitpaa_ros.training.legs.network import LegNetwork

    network, seen = LegNetwork(), stroll()
    network.load(SAMPLES / "legs_model_v1.onnx")
    network.save(tmp_path / "again.onnx")
    before, after = (
        answers(leg_classifier(LegSettings(legs_model=str(path))), seen).tolist()
        for path in (SAMPLES / "legs_model_v1.onnx", tmp_path / "again.onnx")
    )
    assert after == before
