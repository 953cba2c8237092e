"""Requirement 26: a replay decides as the robot does."""

import json
from contextlib import closing
from dataclasses import replace

import pytest
from sim_rig import walks

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.recordings.bag_topics import typestore
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim import troubles as kinds
from sitpaa_ros.sim.bag import BagTap
from sitpaa_ros.sim.scenario import Scenario, load_scenario
from sitpaa_ros.sim.wiring import simulated_robot
from sitpaa_ros.sim.world import World

AWAY = Scenario(walks((1.5, 0.0), (8.0, 0.5), 0.45, after=2.0), scan=True)
CONFIG = simulated_robot(Config())


@pytest.fixture
def replayed(sitpaa, tmp_path):
    """Record a closed-loop run through a tap. Return its log, and the replay's records."""

    def run(scenario, new_tap=BagTap, config=CONFIG):
        with closing(BagWriter(tmp_path / "bag")) as bag:
            log = closed_loop.run(World(scenario, CONFIG), CONFIG, tap=new_tap(bag))
        save_config(config, tmp_path / "robot.yaml")
        output = sitpaa("replay", tmp_path / "bag", "--config", tmp_path / "robot.yaml", "--jsonl")
        return log, list(map(json.loads, output[1].splitlines()))

    return run


def commands(records):
    return [record for record in records if record["kind"] == "command"]


def test_26_it_gives_the_commands_of_the_closed_loop(replayed):
    troubles = kinds.FrozenRanges(6, 1.5, "tag_a"), kinds.Shadow(9, 2), kinds.FrozenScan(12, 1)
    log, records = replayed(replace(AWAY, radar=True, troubles=troubles))
    answers = [records[n + 1] for n, record in enumerate(records) if record["kind"] == "legs"]
    assert {"frozen_ranges", "frozen_scan", "following"} <= {one["reason"] for one in answers}
    for answer, sent in zip(answers, log.commands, strict=True):
        assert (answer["mode"], answer["reason"]) == (sent.mode.name.lower(), sent.reason.code)
        assert (answer["v"], answer["w"]) == pytest.approx((sent.v, sent.w), abs=0.002)


def test_26_it_stops_when_the_ranges_do(replayed):
    class Cut(BagTap):
        def ranges(self, ranges):
            if ranges.t < 8:
                super().ranges(ranges)

    *_, driving, last = (one for one in commands(replayed(AWAY, Cut)[1]) if one["t"] < 8.55)
    assert driving["v"] > 0.2
    assert (last["reason"], last["v"], last["w"]) == ("stale_leg_state", 0, 0)


def test_26_with_a_fixed_sensor_it_never_drives(replayed):
    fixed = replace(CONFIG, leg_state=CONFIG.leg_state.updated({"fixed_sensor": True}))
    records = commands(replayed(AWAY, config=fixed)[1])
    assert {(one["reason"], one["v"]) for one in records} == {("frame_mismatch", 0)}


def test_26_a_radar_stamp_that_steps_back_does_not_end_a_fall(tmp_path):
    from sitpaa_ros.models.stack import load_stack

    story = "{radar: true, person: {start: [2, 0, 0], does: [{linger: 4}, {fall: 5}]}}"
    (tmp_path / "story.yaml").write_text(story)
    world = World(load_scenario(str(tmp_path / "story.yaml")), CONFIG)
    stack, radar, falls = load_stack(CONFIG, has_radar=True, has_odometry=False), world.radar(), []
    for number in range(180):
        world.advance(t := 0.055 * number)
        stack.advance(t)
        points = radar.frame(t, list(world.bodies()), world.base.pose).points
        _, people = stack.add_frame(t - 0.056 * (number == 160), Frame(points))
        falls.append(any(person.fall for person in people))
    assert all(falls[155:])


def test_26_a_stop_holds_while_another_publisher_sends_false(replayed):
    def bool_on(bag, topic, t, value):
        kind, store = "std_msgs/msg/Bool", typestore()
        bag.write(
            topic, kind, round(t * 1e9), bytes(store.serialize_cdr(store.types[kind](value), kind))
        )

    def with_stops(bag):
        for t in range(14):
            bool_on(bag, "/emergency_stop", t + 0.5, False)
        for t in 5.0, 6.0, 7.0:
            bool_on(bag, "/emergency_stop", t, True)
        return BagTap(bag)

    records = commands(replayed(AWAY, with_stops)[1])
    assert {one["reason"] for one in records if 5.1 < one["t"] < 8.9} == {"emergency_stop"}
    assert any(one["v"] for one in records if one["t"] > 9)
