"""The tracker on the real scans of Leigh and others, with simulated ranges."""

import json

import numpy as np
import pytest
from real_scans import CLIPS, bag_of, median_error

from sitpaa_ros.bench.tracking.clips import Clip
from sitpaa_ros.bench.tracking.plain import PlainLegTracker
from sitpaa_ros.bench.tracking.scoring import MATCH, bystanders, matched_share, score_wearer
from sitpaa_ros.sim.uwb import ERROR_LEVELS

LEIGH_MISSED, LEIGH_MATCHED = 0.017, 0.25


@pytest.fixture
def clip(data):
    return lambda name: Clip.read(data("lidar") / f"{name}.npz")


def test_the_wearer_is_kept_outdoors_through_shadows(clip):
    errors, changes = score_wearer(
        clip("person_following_outdoor_1"), 2, ERROR_LEVELS["shadowed"], 7
    )
    assert np.median(errors) < 0.1
    assert np.percentile(errors, 95) < 0.3
    assert np.mean(errors > MATCH) < LEIGH_MISSED / 2
    assert changes == 0


def test_bystanders_are_found_from_the_wheelchair_and_its_odometry_is_not_doubted(clip):
    wheelchair = clip("general_tracking_moving_1")
    results = bystanders(wheelchair)
    assert matched_share(wheelchair, results) > 2 * LEIGH_MATCHED
    assert {people.finding for people in results} == {None}


def test_an_empty_room_has_hardly_anyone_who_moves(clip):
    results = bystanders(clip("negative_2"))
    assert np.mean([sum(one.has_moved for one in people.bystanders) for people in results]) < 0.2


def test_the_plain_baseline_does_follow_legs(clip):
    outdoors = clip("person_following_outdoor_1")
    marks = outdoors.marks[:500]
    plain = PlainLegTracker(outdoors.scans[0].t, marks[0, 2:])
    found = np.array([plain.step(scan) for scan in outdoors.scans[: int(marks[-1, 0]) + 1]])
    assert np.median(np.linalg.norm(found[marks[:, 0].astype(int)] - marks[:, 2:], axis=1)) < 0.15


@pytest.mark.parametrize("name", CLIPS)
def test_a_bag_of_real_scans_replays(name, data, sitpaa, tmp_path):
    mount, truth = bag_of(data("lidar"), name, tmp_path / "bag")
    (tmp_path / "robot.yaml").write_text(json.dumps({"follower": {"ros__parameters": mount}}))
    output = sitpaa("replay", tmp_path / "bag", "--config", tmp_path / "robot.yaml", "--jsonl")[1]
    records = list(map(json.loads, output.splitlines()))
    legs = [one for one in records if one["kind"] == "legs" and one["x"] is not None]
    assert median_error(truth, {round(one["t"], 3): (one["x"], one["y"]) for one in legs}) < 0.15
    reasons = {one["reason"] for one in records if one["kind"] == "command"}
    assert reasons.isdisjoint({"stuck", "handled", "scan_mismatch", "antennas_swapped"})
