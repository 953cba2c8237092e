"""The driver against the emulator, through pyserial and pseudo-terminals."""

import time

import numpy as np
import pytest

from sitpaa_ros.devices.radar import board, console, profile
from sitpaa_ros.errors import InputError
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.sim.radar.emulator import RadarEmulator
from sitpaa_ros.sim.radar.mounts import WALL
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.sim.terminal import PseudoTerminal


class Rig:
    def __init__(self, folder):
        self.ports = folder / "command", folder / "data"
        self.emulator = self.board = None
        self.frames = []

    def plug(self, firmware="people_tracking", **options):
        sensor = RadarSensor(Mount.of(WALL), np.random.default_rng(0))
        self.emulator = RadarEmulator(*self.ports, sensor, firmware, **options)

    def unplug(self):
        self.emulator.close()
        self.emulator = None

    def drive(self, **settings):
        ports = dict(zip(("command_port", "data_port"), map(str, self.ports), strict=True))
        self.board = board.Board(WALL.updated(ports | settings), self.frames.extend)

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.board.fault()
            if self.emulator:
                self.emulator.poll(time.monotonic(), [])
            time.sleep(0.002)

    def wait_for_frames(self, count=3):
        self.frames.clear()
        self.wait(lambda: len(self.frames) >= count)

    def wait_for_fault(self, words):
        self.wait(lambda: words in (self.board.fault() or ""))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setattr(console, "_RETRY_TIME", 0.5)
    rig = Rig(tmp_path)
    yield rig
    rig.board.close()
    if rig.emulator:
        rig.unplug()


@pytest.mark.parametrize("firmware", ["people_tracking", "out_of_box"])
def test_a_fresh_board_is_configured_despite_junk_in_its_first_line(rig, firmware):
    rig.plug(firmware)
    rig.drive(firmware=firmware)
    rig.wait_for_frames()
    assert rig.emulator.commands == [
        "\xff\xfe~",
        *profile.commands(WALL.updated({"firmware": firmware})),
    ]
    assert rig.board.fault() is None


def test_a_streaming_board_is_left_alone(rig):
    rig.plug("people_counting", streaming_period=0.1)
    rig.drive()
    rig.wait_for_frames(15)
    assert rig.emulator.commands == []


def test_a_hung_board_is_reported_and_recovers_on_a_reset(rig):
    rig.plug(streaming_period=0.1)
    rig.ports[0].write_bytes(b"\nsensorStop\n")  # as another program might
    rig.drive()
    rig.wait_for_fault("reset")
    rig.emulator.reset()
    rig.wait_for_frames()


def test_a_board_may_come_late_and_be_replugged(rig):
    rig.drive()
    for _ in range(2):
        rig.wait_for_fault("no such port")
        rig.plug()
        rig.wait_for_frames()
        rig.unplug()


def test_the_line_that_another_firmware_refuses_is_named(rig):
    rig.plug("out_of_box")
    rig.drive(firmware="people_tracking")
    rig.wait_for_fault("refused 'dynamicRACfarCfg")
    assert rig.frames == []


def test_swapped_ports_are_not_taken_for_an_empty_room(rig):
    terminal = PseudoTerminal(rig.ports[1])
    rig.drive(command_port="")
    rig.wait(lambda: terminal.write(b"mmwDemo:/>") or "data port?" in rig.board.fault())
    terminal.close()
    assert rig.frames == []


def test_a_command_that_is_garbled_once_is_sent_again():
    talk = console.Console(["sensorStop", "sensorStart"], lambda _: True)
    talk.opened(0.0)
    garbled = b"sensorStop\n'\xff\xfe~' is not recognized as a CLI command\nmmwDemo:/>"
    replies = b"", b"mmwDemo:/>", b"", b"", garbled, b"sensorStop\nDone\n\rmmwDemo:/>"
    sent = [talk.exchange(reply, t) for t, reply in enumerate(replies)]
    assert [line for line in sent if line] == [
        b"\n",
        b"sensorStop\n",
        b"sensorStop\n",
        b"sensorStart\n",
    ]


def test_the_built_in_profile_carries_the_mount_and_the_rate():
    commands = profile.commands(WALL)
    assert {"sensorPosition 2.5 0 45.0", "frameCfg 0 2 96 0 100 1 0"} < set(commands)


def test_a_profile_may_be_saved_on_windows(tmp_path):
    path = tmp_path / "own.cfg"
    path.write_bytes(b"\xef\xbb\xbf% r\xe9glage\r\n\r\n lowPower\t0  0 % off\r\nsensorStart")
    assert profile.read_profile(path) == ["lowPower 0 0", "sensorStart"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("flushCfg\nfovCfg -1 70,5 70\nsensorStart", "own.cfg:2: "),
        ("flushCfg" + " 0" * 200, "own.cfg:1: .*255"),
        ("flushCfg\n", "must be sensorStart"),
        ("% nothing\n" * 10_000, "not a TI .cfg"),
    ],
    ids=["comma", "long", "unfinished", "large"],
)
def test_a_bad_profile_is_refused_before_it_reaches_the_board(tmp_path, text, words):
    (tmp_path / "own.cfg").write_text(text)
    with pytest.raises(InputError, match=words):
        profile.read_profile(tmp_path / "own.cfg")


def test_a_board_that_only_hung_is_not_configured_again(rig):
    rig.plug(streaming_period=0.1)
    rig.drive()
    rig.wait_for_frames()
    time.sleep(2.0)  # by now a blank line waits for it
    rig.wait_for_frames(20)
    assert len(rig.emulator.commands) == 1
