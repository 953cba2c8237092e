import numpy as np
import pytest

from sitpaa_ros.acoustic.bandpass import BandPass
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP, Chirp
from sitpaa_ros.acoustic.ranging import Echo
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.bench.acoustic import ranging
from sitpaa_ros.errors import InputError
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.sim.acoustic.reflector import reflector_sound


def ranges(samples, chain):
    return [one.range for one in chain.step(0.0, samples) if isinstance(one, Echo)]


@pytest.mark.parametrize("drift", [50e-6, -50e-6])
@pytest.mark.parametrize("distance", [0.35, 0.6, 1.3])
def test_range_survives_delay_jumps_and_drift(distance, drift):
    tracking = ranging.track(distance, drift, np.random.default_rng(1))
    assert tracking.worst_error < ranging.TOLERANCE
    assert tracking.recovery < ranging.GRACE


def test_drift_and_jumps_are_reported():
    chain = load_chain(AcousticSettings())
    chain.step(0.0, reflector_sound(0.5, 20, np.random.default_rng(0), drift=50e-6, jumps=[5.003]))
    assert abs(chain.watch.drift) == pytest.approx(50e-6, rel=0.1)
    assert chain.watch.jumps == 1


def test_the_direct_path_alone_gives_no_range():
    samples = reflector_sound(0.5, 2, np.random.default_rng(0), echo=-200)
    assert set(ranges(samples, load_chain(AcousticSettings()))) == {None}


@pytest.mark.parametrize("text", ["20000:16000:0.02", "10000:20000:0.05:0.1"])
def test_other_sweeps_give_the_same_range(text):
    chirp = Chirp.parse(text)
    samples = reflector_sound(0.7, 1.5, np.random.default_rng(0), rate=44_100, chirp=chirp)
    found = ranges(samples, load_chain(AcousticSettings(), 44_100, chirp))
    assert found[-5:] == pytest.approx([0.7] * 5, abs=0.01)


@pytest.mark.parametrize("text", ["18000", "18:22:0.01", "18000:22000:nan", "18000:18001:0.01"])
def test_a_bad_sweep_is_refused(text):
    with pytest.raises(InputError, match=text):
        Chirp.parse(text)


def test_speech_does_not_pass_the_filter():
    t = np.arange(RATE) / RATE
    tones = [np.sin(2 * np.pi * pitch * t) for pitch in (200, 3000, 8000, 15_000, 20_000)]
    *speech, chirp = (np.abs(BandPass(SITPAA_CHIRP, RATE)(tone)[500:]).max() for tone in tones)
    assert max(speech) < 2e-5
    assert chirp == pytest.approx(1.0, abs=0.01)


def test_real_recordings_lock_and_the_hand_is_found(data):
    replayed = ranging.real_ranges(data("sound"))
    t, found, _ = replayed["iphone_b.wav"]
    hand = found[(t >= 3.8) & (t <= 6.3)]
    assert len(hand) == 13
    assert ((hand >= 0.41) & (hand <= 0.48)).all()
    for _, _, notes in replayed.values():
        _, heard, _, chirps, *_ = notes[0].split()
        assert int(heard) > 0.7 * int(chirps)  # some files start and end in silence
