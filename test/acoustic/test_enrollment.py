from pathlib import Path

import numpy as np
import pytest

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.cli import live_acoustic
from sitpaa_ros.devices.sound import card
from sitpaa_ros.devices.sound.messages import Block
from sitpaa_ros.errors import InputError
from sitpaa_ros.models.acoustic import load_chain, load_method
from sitpaa_ros.recordings.acoustic_samples import read_samples
from sitpaa_ros.sim.acoustic.desk import Desk

VERSION_1 = Path(__file__).with_name("enrollment_v1.npz")
OBEYED = {
    "Leave": "absent",
    "Sit down": "upright",
    "Sit upright": "upright",
    "Slouch": "leaning_forward",
    "Lean against": "leaning_back",
    "Lay your head": "lying_on_desk",
    "Rest your head": "holding_head",
    "Take the posture napping": "lying_on_desk",
    "Now lean forward": "lean_forward",
    "Now lean back": "lean_back",
    "Now hang": "hang_head",
    "Now raise": "raise_head",
}


@pytest.fixture
def desk(monkeypatch):
    """A person who obeys the prompts, heard as fast as they can be simulated."""
    desk = Desk("upright")

    def say(line):
        print(line)
        for start, state in OBEYED.items():
            if line.startswith(start):
                desk.show(state)

    def listen(*_):
        while True:
            yield Block(desk.t, desk.sound(0.5), 0, 0)

    monkeypatch.setattr(live_acoustic, "say", say)
    monkeypatch.setattr(card, "listen", listen)
    return desk


def test_enrolment_records_everything_and_then_serves_both_methods(sitpaa, desk, hear, tmp_path):
    path = tmp_path / "me.npz"
    status, output, _ = sitpaa("enroll", "--out", path, "--examples", 1)
    assert status == 0
    assert "Of 9 examples kept back" in output
    assert {one.label for one in read_samples(path)} == {
        labels.NOBODY,
        *labels.POSTURES,
        *labels.ACTIONS,
    }
    assert load_method(AcousticSettings(method="paper", enrollment=str(path))).posture
    desk.show("leaning_back")
    chain = load_chain(AcousticSettings(enrollment=str(path)))
    assert hear(desk, 8, chain)[-1].seated_posture == "leaning_back"
    assert "already exists" in sitpaa("enroll", "--out", path)[2]


def test_a_posture_of_ones_own_is_added_to_an_old_enrolment(sitpaa, desk, hear, tmp_path):
    path = tmp_path / "me.npz"
    assert sitpaa("enroll", "--extend", VERSION_1, "--add", "napping", "--out", path)[0] == 0
    chain = load_chain(AcousticSettings(enrollment=str(path)))
    for state, name in (("upright", "upright"), ("lying_on_desk", "napping")):
        desk.show(state)
        assert hear(desk, 8, chain)[-1].seated_posture == name


def test_calibration_is_refused_while_somebody_moves(sitpaa, desk, monkeypatch, tmp_path):
    states = iter(["leaning_back", "lying_on_desk"] * 2)
    monkeypatch.setattr(
        live_acoustic, "say", lambda line: "Leave" in line and desk.show(next(states))
    )
    status, _, error = sitpaa("calibrate", "acoustic", "--wait", 0, "--out", tmp_path / "a.npz")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "not empty" in error


def test_the_coach_counts_and_reminds(sitpaa, desk):
    desk.show("lying_on_desk")
    status, output, _ = sitpaa("coach", "--minutes", 0.3, "--remind", 0.1)
    assert status == 0
    assert "sit up" in output
    assert "Time spent: lying_on_desk 0:00:1" in output


def test_a_version_1_file_is_read():
    samples = read_samples(VERSION_1)
    assert [one.label for one in samples] == [labels.NOBODY, "upright"]
    assert samples[1].responses.shape == (100, 41)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer sitpaa_ros"),
        ({"labels": ["upright"]}, "not a whole file"),
        ({"lengths": [10, 190]}, "example 1: its echoes are damaged"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, change, cause):
    np.savez(tmp_path / "bad.npz", **{**np.load(VERSION_1), **change})
    with pytest.raises(InputError, match=rf"bad\.npz.*{cause}"):
        read_samples(tmp_path / "bad.npz")


def test_a_cut_file_is_refused(sitpaa, tmp_path):
    (tmp_path / "cut.npz").write_bytes(VERSION_1.read_bytes()[:-100])
    status, _, error = sitpaa("coach", "--enrollment", tmp_path / "cut.npz")
    assert status == 2
    assert "cut.npz: not a whole file" in error


def test_training_makes_models_that_the_benchmark_runs(sitpaa, tmp_path):
    pytest.importorskip("torch")
    small = "--people", 2, "--epochs", 1, "--meta-steps", 1, "--workers", 1
    assert sitpaa("train", "acoustic", "--out", tmp_path, *small)[0] == 0
    status, output, _ = sitpaa("bench", "acoustic", "desk", "--people", 1, "--models", tmp_path)
    assert status == 0
    assert "5 + 4" in output
