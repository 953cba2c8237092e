"""`sitpaa calibrate radar` with a walk, a sit and a lie."""

import json
import re
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest

from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.radar.heights import usual_heights
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.recordings.labels import Interval, write_labels
from sitpaa_ros.recordings.point_clouds import write_npz
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.emulator import RadarEmulator
from sitpaa_ros.sim.radar.mounts import WALL
from sitpaa_ros.sim.radar.scenes import filmed
from sitpaa_ros.sim.radar.sensor import RadarSensor

POSTURES = "standing", "sitting", "lying"


def performance(height, seed):
    """Return a walk, a sit and a lie, with the time of each."""
    actor = Actor(Build(height=height), np.random.default_rng(seed), Pose(1.5, 0.0, 0.0))
    intervals = []
    for label, before, during in [
        ("standing", lambda: 0, lambda: [actor.walk_to([(x, 0)]) for x in (4.5, 1.5, 4.5, 3.0)]),
        ("sitting", lambda: actor.sit_down(0.45), lambda: actor.stay_seated(20, 0.04)),
        ("lying", lambda: (actor.stand_up(), actor.fall(2.4, 1.2)), lambda: actor.lie(20)),
    ]:
        before()
        start = actor.elapsed
        during()
        intervals.append(Interval(start, actor.elapsed, label))
    motion = actor.motion()
    stirring = 0.04 * np.sin(4 * np.arange(len(motion.joints)) / motion.fps)
    return replace(motion, joints=motion.joints + np.outer(stirring, (1, 0, 0))[:, None]), intervals


def recorded(path, height=1.7, seed=0, relabel=lambda label: label):
    motion, intervals = performance(height, seed)
    shots = filmed(motion, WALL, np.random.default_rng(seed))
    write_npz(path, [(shot.t, shot.frame) for shot in shots])
    labels = [one._replace(label=relabel(one.label)) for one in intervals]
    write_labels(path.with_suffix(".csv"), labels)
    return path, intervals


def postures(sitpaa, take, config):
    records = map(json.loads, sitpaa("replay", take, "--config", config, "--jsonl")[1].splitlines())
    return [record for record in records if record["kind"] == "posture"]


@pytest.fixture
def real_takes(data, tmp_path):
    """One real person's three takes, each beside its labels."""
    takes = [tmp_path / f"{posture}.npz" for posture in POSTURES]
    for take in takes:
        shutil.copy(data("radar") / f"ti_pose/P1_{take.stem}_01.npz", take)
        write_labels(take.with_suffix(".csv"), [Interval(0, 100, take.stem)])
    return takes


def test_one_real_person_teaches_the_room_for_another(sitpaa, data, real_takes, tmp_path):
    status, output, _ = sitpaa("calibrate", "radar", *real_takes, "--out", tmp_path / "room.yaml")
    assert status == 0
    assert "without a walk" in output
    for posture in POSTURES:
        take = data("radar") / f"ti_pose/P3_{posture}_01.npz"
        seen = postures(sitpaa, take, tmp_path / "room.yaml")
        assert np.mean([one["posture"] == posture for one in seen]) > 0.97
        assert any(one["fall"] for one in seen) == (posture == "lying")  # the long lie


def test_a_mount_that_puts_a_real_sitter_under_the_floor_is_refused(sitpaa, real_takes, tmp_path):
    out = tmp_path / "room.yaml"
    status, _, error = sitpaa("calibrate", "radar", *real_takes[:2], "--tilt", 0, "--out", out)
    assert (status, out.exists()) == (2, False)
    assert "under the floor" in error


@pytest.mark.parametrize("walk", [1, 2, 4])
def test_the_doubt_of_a_real_walk_covers_what_all_walks_give(sitpaa, data, walk):
    output = sitpaa("calibrate", "radar", data("radar") / f"ti_pose/unknown_walking_0{walk}.npz")[1]
    height, doubt = map(float, re.search(r"height: (\S+) .* take (\S+) m", output).groups())
    assert abs(height - 1.61) < doubt < 1.0


def test_it_finds_a_simulated_mount_and_keeps_the_other_settings(sitpaa, tmp_path):
    config, out = tmp_path / "robot.yaml", tmp_path / "room.yaml"
    config.write_text("follower: {ros__parameters: {max_speed: 0.4}}")
    take, _ = recorded(tmp_path / "teacher.npz", 1.85)
    arguments = "calibrate", "radar", take, "--config", config, "--stature", 1.85, "--out", out
    assert sitpaa(*arguments)[0] == 0
    found = load_config(out)
    assert found.follower.max_speed == 0.4
    assert found.radar_bridge.height == pytest.approx(WALL.height, abs=0.15)
    assert found.radar_bridge.tilt == pytest.approx(WALL.tilt, abs=0.06)
    assert "exists" in sitpaa(*arguments)[2]

    other, intervals = recorded(tmp_path / "other.npz", 1.6, seed=1)
    seen = postures(sitpaa, other, out)
    for start, end, label in intervals:
        during = [one["posture"] == label for one in seen if start + 1 < one["t"] < end]
        assert np.mean(during) > 0.9
    assert intervals[1].end < next(one["t"] for one in seen if one["fall"]) < intervals[2].start + 2


def test_labels_that_are_mixed_up_are_refused(sitpaa, tmp_path):
    swapped = {"standing": "standing", "sitting": "lying", "lying": "sitting"}
    take, _ = recorded(tmp_path / "take.npz", relabel=swapped.get)
    status, _, error = sitpaa("calibrate", "radar", take)
    assert (status, "check the labels" in error) == (2, True)


@pytest.mark.parametrize("lies_down", [True, False])
def test_it_guides_a_person_before_a_board(sitpaa, tmp_path, lies_down):
    """The board runs faster than real time, and the person does as they are told."""
    motion, intervals = performance(1.7, 0)
    ports, done = (tmp_path / "command", tmp_path / "data"), threading.Event()
    board = RadarEmulator(*ports, RadarSensor(Mount.of(WALL), np.random.default_rng(0)))

    def stream():
        frame = 0
        while not done.wait(0.01):
            start, end, _ = intervals[min(frame // 225, 2) * lies_down]
            body = motion.at(np.array([start + 0.1 * frame % (end - start)]))[0]
            board.poll(0.1 * frame, [body])
            frame += board.streaming

    settings = {"command_port": str(ports[0]), "data_port": str(ports[1]), "frame_period": 0.1}
    config, out = tmp_path / "robot.yaml", tmp_path / "room.yaml"
    config.write_text(json.dumps({"radar_bridge": {"ros__parameters": settings}}))
    (thread := threading.Thread(target=stream)).start()
    try:
        status, _, said = sitpaa(
            "calibrate", "radar", "--config", config, "--seconds", 15, "--out", out
        )
    finally:
        done.set()
        thread.join()
        board.close()
    assert status == 0, said
    assert re.search("Walk.*\n.*Sit.*\n.*lie on the floor", said)
    assert ("Using the walk alone" in said) != lies_down
    found = load_config(out).radar_bridge
    assert len(found.posture_heights) == 3 * lies_down
    assert found.height == pytest.approx(WALL.height, abs=0.25)


def test_taught_heights_become_the_usual_ones_and_keep_their_order():
    heights = usual_heights(np.array([-0.2, 0.2, 1.0, 1.8, 2.6]), (0.2, 1.0, 1.8))
    assert heights == pytest.approx([-0.075, 0.2, 0.85, 1.3, 1.85])


@pytest.mark.parametrize("heights", [(0.2, 1.0), (1.8, 1.0, 0.2)])
def test_posture_heights_must_be_three_and_rise(heights):
    with pytest.raises(InputError, match="posture_heights"):
        replace(RadarBridgeSettings(), posture_heights=heights)
