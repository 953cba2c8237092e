import numpy as np
import pytest
import soundfile

from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.replay import sound
from sitpaa_ros.replay.records import Options
from sitpaa_ros.sim.acoustic.desk import Desk
from sitpaa_ros.sim.acoustic.reflector import reflector_sound

RNG = np.random.default_rng(0)
ECHO = reflector_sound(0.6, 0.5, RNG)
NOISE = RNG.normal(0, 0.01, len(ECHO))


@pytest.fixture
def write(tmp_path):
    def run(samples, rate=48_000, subtype="PCM_16", **options):
        soundfile.write(tmp_path / "take.wav", samples, rate, subtype, **options)
        return tmp_path / "take.wav"

    return run


def replayed(path, kind="echo"):
    assert sound.recognises(path, path.read_bytes()[:64])
    return [one for one in sound.replay(path, Options(Config())) if one["kind"] == kind]


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize("container", ["WAV", "WAVEX", "RF64"])
def test_any_format_is_read_and_a_cut_end_is_refused(write, subtype, container):
    path = write(8 * ECHO, subtype=subtype, format=container)
    assert replayed(path)[-1]["range"] == pytest.approx(0.6, abs=0.01)
    path.write_bytes(path.read_bytes()[:-5001])
    with pytest.raises(InputError, match=r"take\.wav: cut off at 0\.\d+ s"):
        replayed(path)


@pytest.mark.parametrize("rate", [44_100, 96_000])
def test_other_rates_work(write, rate):
    path = write(reflector_sound(0.6, 1.5, RNG, rate=rate), rate)
    assert replayed(path)[-1]["range"] == pytest.approx(0.6, abs=0.01)
    assert replayed(path, "posture")[-1]["reason"] == "nobody is there"


@pytest.mark.parametrize("channels", [(ECHO, -ECHO), (0 * ECHO, ECHO), (NOISE, ECHO)])
def test_stereo_works_whatever_the_other_channel_holds(write, channels):
    assert replayed(write(np.transpose(channels)))[-1]["range"] == pytest.approx(0.6, abs=0.01)


def test_a_file_from_a_pipe_has_no_length_and_is_not_cut(write):
    path = write(ECHO)
    content = path.read_bytes()
    path.write_bytes(content[:40] + b"\xff\xff\xff\xff" + content[44:])
    assert len(replayed(path)) > 45


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (NOISE, 48_000, "no chirp of 18 to 22 kHz"),
        (0.5 * np.sin(2.6 * np.arange(24_000)), 48_000, "no chirp of"),
        (0 * NOISE, 48_000, "only silence"),
        (ECHO, 16_000, "16000 Hz is too low"),
        (ECHO[:100], 48_000, "too short"),
        (ECHO[:0], 48_000, "too short"),
        (np.append(ECHO, np.nan), 48_000, "at 0.500 s: a sample is not a finite number"),
    ],
)
def test_bad_content_is_refused_with_its_cause(write, samples, rate, cause):
    with pytest.raises(InputError, match=rf"take\.wav.*{cause}"):
        replayed(write(samples, rate, "FLOAT"))


def test_a_cut_header_is_refused(write):
    path = write(ECHO)
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(InputError, match="header is cut or damaged"):
        replayed(path)


def test_records_carry_the_posture_and_ten_profiles_a_second(write):
    path = write(Desk("upright").sound(4))
    last = replayed(path, "posture")[-1]
    assert (last["source"], last["posture"], last["fall"]) == ("acoustic", "sitting", False)
    profiles = [one["profile"] for one in replayed(path) if "profile" in one]
    assert len(profiles) == 40
    assert profiles[-1][0] == 0  # the direct path
