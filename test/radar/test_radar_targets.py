"""The measured figures, as far as they are quick to check."""

import re

import numpy as np
import pytest

from sitpaa_ros.bench.radar import moving, real, recorded
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.recordings.mocap import list_clips


def test_real_falls_are_found_in_time_and_look_alikes_are_not(data):
    clips = real.recordings(data("radar") / real.TRACK_SET)
    falls = np.array([clip.has_fall for clip in clips])
    right = [real.is_right(clip, real.chain_alarms(RadarBridgeSettings(), clip)) for clip in clips]
    assert np.mean(right, where=falls) >= 0.96
    assert np.mean(right, where=~falls) >= 0.97


def test_real_clouds_raise_a_tenth_of_the_height_rules_false_alarms(data):
    clips = real.recordings(data("radar") / "iwrl6432_falls")
    settings = real.calibrated(clips)
    others = [clip for clip in clips if not clip.has_fall]
    ours = sum(len(real.chain_alarms(settings, clip)) for clip in others)
    assert ours <= sum(len(real.height_rule(Mount.of(settings), clip)) for clip in others) / 10
    found = [bool(real.chain_alarms(settings, clip)) for clip in clips if clip.has_fall]
    assert np.mean(found) > 0.7


def test_the_postures_of_some_recorded_people(data):
    clips = list_clips(data("mocap"))
    sample = [clip for clip in clips if clip.source == "smartfallmm"][::25]
    tallies = recorded.tallies(sample, {"default": RadarPostureSettings()}, seed=0, workers=1)
    for counts in (methods["default"].counts for methods in tallies.values()):
        assert np.trace(counts) / counts.sum() > 0.95


def test_the_papers_tables_are_complete(data, monkeypatch):
    paper = pytest.importorskip("sitpaa_ros.bench.radar.paper")
    monkeypatch.setattr(paper, "_WINDOWS", 50)
    clips = list_clips(data("mocap"))
    sitters = {clip.subject for clip in clips if "sit down" in clip.description}
    fallers = sorted({clip.subject for clip in clips if "fall" in clip.description} & sitters)
    clips = [clip for clip in clips if clip.subject in fallers[:2]][::3]
    text = paper.report(clips, people=2, epochs=1, seed=0, workers=1)
    assert text.count("| projected_lstm") == 6
    assert all(word in text for word in ("svm", "one person out", "AUC", "8 bits", "operations"))


def test_knowing_its_speed_rids_a_real_moving_radar_of_clutter_in_most_runs(data):
    cells = re.findall(r"([\d.]+)% +\| ([\d.]+)% +\| [\d.]+%", moving.report(data("radar-moving")))
    as_if_still, with_speed = np.median(np.array(cells, float), axis=0)
    assert with_speed < as_if_still / 2
