"""Each benchmark runs from end to end, on a few cases."""

import re

import pytest

from sitpaa_ros.cli import bench_tracking


def test_paper(sitpaa):
    output = sitpaa("bench", "paper", "--people", 1)[1]
    assert re.search(r"\| 2 +\| walking +\| 84% +\| 97% +(\| [\d.]+% +){3}\|", output)
    assert "composite" in output


def test_legs(sitpaa, data, tmp_path):
    data("mocap")
    few = "--clips", 8, "--views", 1, "--walkers", 1, "--workers", 1
    output = sitpaa("bench", "legs", *few, "--out", tmp_path)[1]
    assert output.count("0.15 m/s") == output.count("shuffles") == 6
    assert output.count("every threshold tuned") == 2
    assert (tmp_path / "legs_moving.png").stat().st_size > 10_000


def test_follow(sitpaa, tmp_path):
    output = sitpaa(
        "bench", "follow", "--runs", 1, "--hazards", 1, "--workers", 1, "--out", tmp_path
    )[1]
    assert output.count("Nav2's law") >= 6
    assert (tmp_path / "follow.png").stat().st_size > 10_000


def test_fusion(sitpaa):
    assert "Needless stops" in sitpaa("bench", "fusion", "--runs", 1)[1]


def test_tracking(sitpaa, data, monkeypatch):
    data("lidar")
    monkeypatch.delitem(bench_tracking._ERRORS, "pessimistic and shadowed")
    output = sitpaa("bench", "tracking", "--draws", 1)[1]
    assert all(clip in output for clip in ("person_following_outdoor_1", "negative_2"))


def test_a_recorded_person_is_followed(sitpaa, data):
    output = sitpaa("simulate", data("mocap") / "clips/accad_male1_b1.npz")[1]
    assert float(re.search(r"drove ([\d.]+) m", output)[1]) > 1.5


def test_speed_of_the_core(sitpaa):
    assert len(re.findall(r"[\d.]+ ms", sitpaa("bench", "speed", "--only", "core")[1])) == 7


@pytest.mark.parametrize(("part", "rows"), [("replay", 6), ("commands", 4)])
def test_speed_of_the_command_line(sitpaa, part, rows):
    output = sitpaa("bench", "speed", "--only", part, "--seconds", 2)[1]
    assert len(re.findall(r"\d+ and \d+ MB", output)) == rows
