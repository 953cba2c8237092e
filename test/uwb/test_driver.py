"""The real driver against emulated PANS tags, over pseudo-terminals."""

import errno
import math
import termios
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest
from emulation import polled, wait_for

from sitpaa_ros.config import load_config
from sitpaa_ros.devices.uwb.driver import UwbDriver
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.sim.pans import PansTag


class Bench:
    def __init__(self, folder, cleanup):
        self.ports, self._cleanup = (folder / "a", folder / "b"), cleanup
        self.tags = [PansTag(self.ports[0]), PansTag(self.ports[1], 0.03)]
        self.ranges = [{"0C25": 1.5, "820C": 1.7}, {"0C25": 1.6, "820C": 1.8}]
        self.rounds = []
        cleanup.callback(lambda: [tag.close() for tag in self.tags if tag])
        cleanup.enter_context(polled(self._poll))

    def _poll(self, t):
        for tag, ranges in zip(self.tags, self.ranges, strict=True):
            if tag:
                tag.poll(t, ranges)

    def stream(self):
        for tag in self.tags:
            tag.start_streaming()

    def drive(self, **settings):
        ids = {"left_id": "0C25", "right_id": "820C"}
        ports = {"port_a": str(self.ports[0]), "port_b": str(self.ports[1])}
        driver = UwbDriver(
            UwbSettings(**ids | ports | settings), time.monotonic, self.rounds.append
        )
        return self._cleanup.enter_context(closing(driver))

    def wait_for_whole_rounds(self, count=10):
        self.rounds.clear()
        wait_for(lambda: sum(math.isfinite(sum(r.metres)) for r in self.rounds) >= count)


@pytest.fixture
def bench(tmp_path):
    with ExitStack() as cleanup:
        yield Bench(tmp_path, cleanup)


def test_a_tag_out_of_the_box_is_woken_and_kept_fast_at_rest(bench):
    bench.drive()
    bench.wait_for_whole_rounds()
    assert {r.metres for r in bench.rounds if math.isfinite(sum(r.metres))} == {
        (1.5, 1.6, 1.7, 1.8)
    }
    assert [c for c in bench.tags[0].commands if c != "si"] == ["aurs 1 1", "lec"]


def test_a_stream_that_already_runs_is_not_toggled(bench):
    bench.stream()
    bench.drive()
    bench.wait_for_whole_rounds(25)
    assert set(bench.tags[0].commands) <= {"si"}


def test_it_reconnects_after_unplugging(bench):
    bench.stream()
    driver = bench.drive()
    bench.wait_for_whole_rounds()
    tag, bench.tags[1] = bench.tags[1], None
    time.sleep(0.05)
    tag.close()
    wait_for(lambda: "no such port" in (driver.modules["b"].fault() or ""))
    bench.tags[1] = PansTag(bench.ports[1])
    bench.wait_for_whole_rounds()
    assert driver.modules["b"].port.fault is None


def test_a_tag_that_only_hung_is_not_toggled(bench):
    bench.stream()
    driver = bench.drive()
    bench.wait_for_whole_rounds()
    tag, bench.tags[0] = bench.tags[0], None
    wait_for(lambda: driver.modules["a"].fault())
    time.sleep(0.6)  # it has been asked, and has been sent the two returns that wake a shell
    bench.tags[0] = tag
    bench.wait_for_whole_rounds(20)
    assert "lec" not in tag.commands


def test_rounds_that_piled_up_in_a_long_stall_are_dropped(bench):
    bench.stream()
    rounds = []

    def deliver(ranges):
        rounds.append((ranges, bench.ranges[0]["0C25"]))
        if len(rounds) == 5:
            time.sleep(2.0)
            bench.ranges = [{"0C25": 5.0, "820C": 5.0}] * 2

    ports = {"port_a": str(bench.ports[0]), "port_b": str(bench.ports[1])}
    settings = UwbSettings(left_id="0C25", right_id="820C", **ports)
    with closing(UwbDriver(settings, time.monotonic, deliver)):
        wait_for(lambda: len(rounds) > 15)
    # Each port may have had one round in hand when the stall began.
    assert sum(np.nanmax(ranges.metres) < true - 1 for ranges, true in rounds) <= 2


def test_a_port_that_fails_while_it_opens_is_tried_again(bench, monkeypatch):
    errors, flush = [termios.error(errno.EIO, "Input/output error")] * 2, termios.tcflush

    def unreliable_flush(*arguments):
        if errors:
            raise errors.pop()
        flush(*arguments)

    monkeypatch.setattr(termios, "tcflush", unreliable_flush)
    bench.stream()
    bench.drive()
    bench.wait_for_whole_rounds()
    assert not errors


def test_it_recovers_from_a_firmware_crash(bench):
    bench.stream()
    bench.drive()
    bench.wait_for_whole_rounds(3)
    bench.tags[0].in_shell = bench.tags[0].streaming = False
    bench.tags[0].write(b"app_error_print(): Fault identifier: 0x4001\r\n")
    time.sleep(0.3)
    bench.wait_for_whole_rounds()
    assert "lec" in bench.tags[0].commands


def test_each_fault_names_its_port_and_what_to_do(bench):
    bench.stream()
    bench.tags[0].mode = "ani (act,-)"
    driver = bench.drive(right_id="BEEF")
    a, b = (module.fault for module in driver.modules.values())
    wait_for(lambda: "nmt" in (a() or "") and "BEEF does not answer" in (b() or ""))
    assert a().startswith(str(bench.ports[0]))
    assert "0C25, 820C" in b()


def test_a_port_without_a_shell_is_named(bench):
    silent, bench.tags[0] = bench.tags[0], None
    with closing(silent):
        driver = bench.drive()
        wait_for(lambda: "no PANS shell answers" in (driver.modules["a"].fault() or ""))


def test_doctor_stores_nothing_unasked_and_writes_a_working_configuration(bench, sitpaa, tmp_path):
    status, output, _ = sitpaa("doctor", *bench.ports)
    assert status == 2
    assert "--fix" in output
    assert [tag.periods for tag in bench.tags] == [(1, 100)] * 2

    status, output, _ = sitpaa("doctor", *bench.ports, "--fix", "--out", tmp_path / "robot.yaml")
    assert status == 0, output
    assert "0C25 at 1.50 m" in output
    bench.drive(**vars(load_config(tmp_path / "robot.yaml").uwb_ranging))
    bench.wait_for_whole_rounds()


@pytest.mark.parametrize("swapped", [False, True])
def test_calibration_finds_offsets_and_swapped_antennas(bench, sitpaa, tmp_path, swapped):
    near, far = math.hypot(1, 0.7), math.hypot(1, 1.3)
    ranges = [{"0C25": near + 0.1, "820C": near + 0.3}, {"0C25": far + 0.2, "820C": far + 0.05}]
    bench.ranges = ranges[::-1] if swapped else ranges
    bench.stream()
    config = tmp_path / "robot.yaml"
    ports = f'port_a: {bench.ports[0]}, port_b: {bench.ports[1]}, left_id: "0C25", right_id: "820C"'
    config.write_text(f"uwb_ranging: {{ros__parameters: {{{ports}, offset_left_a: 0.5}}}}")
    arguments = "calibrate", "uwb", "--config", config, "--seconds", 5, "--out", config
    assert "already exists" in sitpaa(*arguments)[2]
    assert sitpaa(*arguments, "--force")[0] == 0
    found = load_config(config).uwb_ranging
    assert found.offsets == pytest.approx([0.1, 0.2, 0.3, 0.05], abs=0.006)
    assert found.port_a == str(bench.ports[swapped])
