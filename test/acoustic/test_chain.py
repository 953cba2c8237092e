import numpy as np
import pytest
from scipy import signal

from sitpaa_ros.acoustic import faults, judge, labels, paper, profiles
from sitpaa_ros.acoustic.chain import DRIVING
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP, SPEED_OF_SOUND
from sitpaa_ros.acoustic.coach import Coach
from sitpaa_ros.acoustic.judge import Decision
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.acoustic.splitter import Episode
from sitpaa_ros.bench.acoustic import trials
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.posture import Posture
from sitpaa_ros.sim.acoustic.desk import Desk


@pytest.fixture
def chain():
    return load_chain(AcousticSettings())


def test_a_person_comes_sits_slouches_and_leaves(hear, chain):
    desk = Desk()
    assert hear(desk, 6, chain)[-1].reason == labels.NOBODY
    for posture in ("upright", "leaning_forward", "leaning_back"):
        desk.show(posture)
        last = hear(desk, 8, chain)[-1]
        assert (last.posture, last.seated_posture) == (Posture.SITTING, posture)
    desk.show("absent")
    assert hear(desk, 7, chain)[-1].reason in (labels.NOBODY, labels.FAR)


@pytest.mark.parametrize("seed", [8, 9])
def test_an_empty_desk_seats_nobody_when_listening_begins_again(hear, chain, seed):
    desk, postures = Desk(seed=seed), set()
    for _ in range(4):
        postures |= {one.posture for one in hear(desk, 2.6, chain)}
        hear(desk, 0.4, chain, driving=True)
    assert postures == {Posture.UNKNOWN}


@pytest.mark.parametrize("gain", [1.0, 0.01])
@pytest.mark.parametrize("method", ["profile", "paper"])
def test_each_action_is_named_once_at_any_gain(hear, method, gain):
    desk, chain = Desk("upright"), load_chain(AcousticSettings(method=method))
    decisions = hear(desk, 3, chain, lambda samples: gain * samples)
    for action in labels.LEANS if method == "paper" else labels.ACTIONS:
        desk.show(action)
        decisions += hear(desk, 5, chain, lambda samples: gain * samples)
    named = tuple(one.action for one in decisions if one.action != labels.NO_ACTION)
    assert named == (labels.LEANS if method == "paper" else labels.ACTIONS)


def test_the_default_halves_the_papers_errors_on_new_people():
    people = [trials.Person((number, 9, 9), AcousticSettings()) for number in range(4)]
    wrong = [one.method for p in people for one in trials.outcomes(p) if one.answer != one.truth]
    assert wrong.count(trials.DEFAULT) <= wrong.count(trials.PAPER) / 2


def test_results_do_not_depend_on_the_blocks():
    samples = Desk("upright").sound(2.5)

    def results(size):
        chain = load_chain(AcousticSettings())
        starts = range(0, len(samples), size)
        made = [one for n in starts for one in chain.step(n / RATE, samples[n : n + size])]
        return [one.t for one in made], [one.confidence for one in made if hasattr(one, "action")]

    for cut, whole in zip(results(1237), results(len(samples)), strict=True):
        assert cut == pytest.approx(whole, abs=1e-4)


def test_nothing_is_named_while_the_robot_drives(hear, chain):
    desk = Desk("upright")
    assert {one.reason for one in hear(desk, 2, chain, driving=True)} == {DRIVING}
    parked = hear(desk, 3, chain)
    assert (parked[0].reason, parked[-1].posture) == (judge.LISTENING, Posture.SITTING)


def test_a_gap_starts_afresh(hear, chain):
    desk = Desk("upright")
    hear(desk, 2, chain)
    desk.sound(6)
    assert hear(desk, 1, chain)[0].reason == judge.LISTENING


def test_lost_samples_are_no_action(hear, chain):
    desk = Desk("upright")
    hear(desk, 3, chain)
    after = hear(desk, 2, chain, lambda samples: np.delete(samples, slice(5000, 5777)))
    assert {(one.posture, one.action) for one in after} == {(Posture.SITTING, labels.NO_ACTION)}


def low_pass(pitch, taps):
    return lambda samples: signal.lfilter(signal.firwin(taps, pitch, fs=RATE), 1, samples)


def hiss(size):
    return lambda samples: samples + np.random.default_rng(0).normal(0, size, len(samples))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (np.zeros_like, faults.MUTED),
        (lambda samples: samples * np.nan, faults.MUTED),
        (lambda samples: hiss(1e-4)(0 * samples), faults.NO_CHIRP),
        (low_pass(19_500, 61), faults.BAND_LIMITED),
        (lambda samples: hiss(0.4 * samples.std())(samples), faults.TOO_NOISY),
        (lambda samples: np.resize(0.1 * SITPAA_CHIRP.played(RATE), len(samples)), faults.NO_ROOM),
        (lambda samples: samples / 8, faults.LEVEL_CHANGED),
    ],
)
def test_a_bad_device_is_a_fault_and_never_an_empty_chair(hear, chain, spoil, fault):
    desk = Desk("upright")
    hear(desk, 2, chain)
    during = hear(desk, 2, chain, spoil)
    assert (during[-1].posture, during[-1].reason) == (Posture.UNKNOWN, fault)
    assert labels.NOBODY not in [one.reason for one in during]
    assert hear(desk, 9, chain)[-1].posture == Posture.SITTING


def test_the_papers_method_asks_for_its_empty_scene(hear):
    last = hear(Desk("upright"), 2, load_chain(AcousticSettings(method="paper")))[-1]
    assert (last.seated_posture, last.reason) == (labels.UNKNOWN, judge.NO_EMPTY_SCENE)


def test_the_papers_features_are_distances_from_the_first_peak_whatever_the_gain():
    def echo(distance):
        return np.exp(-4j * np.pi * np.linspace(18e3, 22e3, 41) * distance / SPEED_OF_SOUND)

    empty = 1 + 0.1 * echo(0.9)
    heard = 1.3 * (empty + 0.03 * echo(0.45) + 0.02 * echo(0.7))
    episode = Episode(np.tile(heard, (profiles.SHORTEST_STILLNESS, 1)), np.zeros(0))
    chest, *_, head = paper.posture_features((episode,), empty)[0]
    assert chest == pytest.approx(-0.03, abs=0.02)  # the near flank of the first peak
    assert head == pytest.approx(0.25, abs=0.03)


def test_the_coach_reminds_after_long_slouching_and_sitting_up_resets_it():
    coach = Coach(patience=60.0)
    script = ["leaning_forward"] * 50 + ["upright"] * 15 + ["holding_head"] * 70
    due = [t for t, name in enumerate(script) if coach.step(Decision(t, seated_posture=name))]
    assert due == [124]
    assert coach.seconds == {"leaning_forward": 49, "upright": 15, "holding_head": 70}
