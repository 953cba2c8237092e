"""Devices, nodes, the clock and the disk fail while the robot drives."""

import re
import sys

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from sitpaa_ros.nodes.bench.faults import FAULTS
from sitpaa_ros.sim.acoustic import sound_server


def bench(ros, *arguments):
    """A benchmark fails unless the robot stops or goes on, says why, and recovers."""
    process = ros.run([sys.executable, "-m", "sitpaa_ros", "bench", *arguments])
    ros.wait(lambda: process.poll() is not None, timeout=400)
    assert process.returncode == 0, ros.output(process)
    return ros.output(process)


@pytest.mark.parametrize("group", FAULTS)
def test_04_06_10_it_stops_or_goes_on_says_why_and_recovers(ros, group):
    if group == "sound" and not sound_server.is_installed():
        pytest.skip("needs PulseAudio and PortAudio")
    output = bench(ros, "faults", group)
    assert [fault.name for fault in FAULTS[group] if fault.name not in output] == []
    needed_enable = re.findall(r"\| (.*?) +\|.*after an enable", output)
    assert needed_enable == ["follower is killed"] * (group == "uwb")


def test_a_short_soak_leaks_neither_memory_nor_files(ros):
    output = bench(ros, "speed", "--only", "soak", "--seconds", "20")
    megabytes, files = zip(*re.findall(r"([\d.]+) MB +\| (\d+)", output), strict=True)
    assert float(megabytes[-1]) < 1.01 * float(megabytes[2])
    assert int(files[-1]) <= int(files[2]) + 2  # SQLite opens its journal and folder for a moment


def test_all_nodes_in_one_process_load_no_heavy_library(ros):
    """Libraries change by a few MB from release to release; torch would add hundreds."""
    output = bench(ros, "speed", "--only", "graph", "--seconds", "2")
    assert int(re.search(r"ours, one process.* (\d+) MB", output)[1]) < 280
