"""People with a stick or a frame, and what counts as walking at a crawl."""

import numpy as np
import pytest
from sim_rig import drive

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.aids import AIDS, tubes
from sitpaa_ros.sim.scenario import in_front, load_scenario


def actor(aid="none", seed=0):
    return Actor(Build(aid=aid), np.random.default_rng(seed), Pose(1.0, 0.0, 0.0))


def labels_between(motion, start, end):
    return set(motion.labels[motion.frame(start) : motion.frame(end)])


@pytest.mark.parametrize("aid", AIDS)
def test_a_crawl_is_walking_through_a_short_pause_but_not_through_a_long_one(aid):
    person = actor(aid)
    person.walk_to([[2.0, 0]], 0.15)
    person.stand(0.3)
    person.walk_to([[3.0, 0]], 0.15)
    arrival = person.elapsed
    person.stand(4.0)
    person.walk_to([[4.0, 0]], 0.15)
    motion = person.motion()
    assert 2 / 0.15 < arrival < 2 / 0.15 + 7
    assert person.pose == pytest.approx((4, 0, 0), abs=0.05)
    assert labels_between(motion, 2, arrival - 3) == {"walking"}
    assert labels_between(motion, arrival + 0.5, arrival + 3.5) == {"stopped"}


def test_neither_a_shuffle_nor_a_few_slow_steps_are_walking():
    for seed in range(10):
        person = actor(seed=seed)
        person.linger(20.0, radius=0.35)
        assert "walking" not in person.motion().labels
    person = actor()
    person.walk_to([[1.7, 0]], 0.15)
    assert "walking" not in person.motion().labels


def test_with_a_frame_the_body_stops_while_the_frame_moves():
    person = actor("frame")
    person.walk_to([[4.0, 0]], 0.15)
    motion = person.motion()
    body, frame = (
        np.diff(motion.joint(joint)[90:-120, 0]) * motion.fps for joint in ("pelvis", "left_wrist")
    )
    assert body.mean() == pytest.approx(0.15, abs=0.02)
    assert np.mean(body < 0.05) > 0.2
    assert frame[body < 0.05].mean() > 0.15


@pytest.mark.parametrize(("aid", "legs"), [("stick", 1), ("frame", 4)])
def test_a_scan_shows_the_legs_of_an_aid_until_its_user_falls(aid, legs):
    bare, aided = actor(), actor(aid)
    without, seen = (drive(one.motion(), scan=True, scanner="wide").world for one in (bare, aided))
    ranges = [
        np.median([np.nan_to_num(world.scan().ranges, nan=99) for _ in range(5)], axis=0)
        for world in (without, seen)
    ]
    new = ranges[1] < np.minimum(ranges[0], 5) - 0.1
    assert np.sum(np.diff(new * 1) == 1) == legs
    aided.fall()
    aided.lie(1.0)
    assert not len(tubes(aided.motion().joints[-1:], [aid]))


def test_a_scenario_names_the_aid(tmp_path):
    path = tmp_path / "frail.yaml"
    path.write_text("person: {aid: frame, does: [{stand: 1}]}")
    assert in_front(load_scenario(str(path)).person).aid == "frame"
    path.write_text("person: {aid: skates, does: [{stand: 1}]}")
    with pytest.raises(InputError, match="aid"):
        load_scenario(str(path))
    with pytest.raises(ValueError, match="none, stick, frame"):
        Build(aid="skates")
