"""Real PortAudio against a private PulseAudio server, with the faults that users have reported."""

import signal
import time
from contextlib import closing

import numpy as np
import pytest

from sitpaa_ros.acoustic import faults, labels
from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.sound import card
from sitpaa_ros.devices.sound.stream import Duplex
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.posture import Posture
from sitpaa_ros.recordings.acoustic_samples import read_samples
from sitpaa_ros.sim.acoustic.sound_server import MICROPHONE, SPEAKER

SETTINGS = AcousticSettings(microphone=MICROPHONE, speaker=SPEAKER)
DEVICES = "--microphone", MICROPHONE, "--speaker", SPEAKER


class Listener:
    def __init__(self):
        self.card, self.chain, self.last = card.SoundCard(SETTINGS), load_chain(SETTINGS), None

    def until(self, condition):
        self.last, deadline = None, time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, (self.card.fault, self.last)
            time.sleep(0.05)
            for block in self.card.read():
                for result in self.chain.step(block.t, block.samples):
                    self.last = result if hasattr(result, "reason") else self.last

    def until_reason(self, *reasons):
        self.until(lambda: self.last and self.last.reason in reasons)

    def until_seated(self):
        self.until(lambda: self.last and self.last.posture == Posture.SITTING)

    def close(self):
        self.card.close()


def test_a_stall_a_busy_thread_muting_removal_and_a_dead_server(start_server):
    server = start_server("upright")
    with closing(Listener()) as listener:
        listener.until_seated()
        distance = listener.last.distance

        sum(range(20_000_000))  # holds the interpreter's lock throughout
        listener.until_seated()
        assert listener.card.dropped == 0

        jumps = listener.chain.watch.jumps
        server.air.send_signal(signal.SIGSTOP)
        time.sleep(0.7)
        server.air.send_signal(signal.SIGCONT)
        listener.until(lambda: listener.chain.watch.jumps > jumps or listener.chain.watch.fault)
        listener.until_seated()
        assert listener.last.distance == pytest.approx(distance, abs=0.15)

        assert server.control("set-source-mute", "mic", "1")
        listener.until_reason(faults.MUTED)
        assert server.control("set-source-mute", "mic", "0")
        assert server.control("set-sink-volume", "spk", "50%")
        listener.until_reason(faults.LEVEL_CHANGED, faults.TOO_NOISY)

        server.unplug_microphone()
        listener.until_reason(faults.NO_ROOM)

        server.server.kill()
        listener.until(lambda: listener.card.fault)

        # Opening again goes by name, and finds a server that has come back.
        start_server("absent")
        listener.until_reason(labels.NOBODY)


def test_a_speaker_held_at_44_1_khz_is_a_fault(start_server):
    start_server("upright", speaker_rate=44_100)
    with closing(Listener()) as listener:
        listener.until_reason(faults.BAND_LIMITED)


def test_commands_find_devices_by_name_and_record_the_empty_scene(start_server, sitpaa, tmp_path):
    start_server("absent")
    status, _, error = sitpaa("coach", "--microphone", "webcam")
    assert status == 2
    assert "'webcam' matches no input device" in error
    assert MICROPHONE in error
    status, _, error = sitpaa("coach", "--microphone", MICROPHONE, "--speaker", "desk")
    assert status == 2
    assert "speaker 'desk' is ambiguous" in error

    path = tmp_path / "empty.npz"
    assert sitpaa("calibrate", "acoustic", "--wait", 0, "--out", path, *DEVICES)[0] == 0
    assert [one.label for one in read_samples(path)] == [labels.NOBODY]


def test_the_chirp_starts_and_stops_without_an_audible_click():
    duplex, played = Duplex(volume=0.1), np.zeros((40, SITPAA_CHIRP.length(RATE), 1))
    for number, block in enumerate(played):
        duplex.playing = number < 20
        duplex(0 * block, block, len(block), None, None)
    spectrum = np.abs(np.fft.rfft(played.ravel())) ** 2
    audible = np.fft.rfftfreq(played.size, 1 / RATE) < 16_000
    assert spectrum[audible].sum() < 1e-10 * spectrum.sum()
    assert np.abs(played).max() == pytest.approx(0.1)
    assert not played[30:].any()
