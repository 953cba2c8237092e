"""An acknowledgement in a bag settles the fall for the replayed radar and follower alike."""

import json
from contextlib import closing

import pytest
from fall_rig import fallen

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.recordings.bag_topics import TOPICS, typestore
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.bag import BagTap
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.wiring import simulated_robot
from sitpaa_ros.sim.world import World


@pytest.mark.parametrize(
    "messages",
    [
        [("fall_acknowledged", 0.0, ())],
        [("fall_alarm", -0.5, (True,)), ("fall_alarm", 0.0, (False,))],
    ],
    ids=["on its topic", "as the first release recorded it"],
)
def test_26_one_acknowledgement_settles_a_fall_everywhere(sitpaa, tmp_path, messages):
    actor, store = fallen(0), typestore()
    acknowledged = actor.elapsed + 2.5
    actor.lie(1.0)
    config = simulated_robot(Config())
    with closing(BagWriter(tmp_path / "bag")) as bag:
        world = World(Scenario(actor.motion(), radar=True), config)
        closed_loop.run(world, config, tap=BagTap(bag))
        for topic, offset, fields in messages:
            kind = TOPICS[topic]
            data = bytes(store.serialize_cdr(store.types[kind](*fields), kind))
            bag.write(f"/{topic}", kind, round((acknowledged + offset) * 1e9), data)
    save_config(config, tmp_path / "robot.yaml")
    output = sitpaa("replay", tmp_path / "bag", "--config", tmp_path / "robot.yaml", "--jsonl")[1]
    alarms = [
        record
        for record in map(json.loads, output.splitlines())
        if record.get("fall") or record.get("reason") == "fall"
    ]
    assert {record["kind"] for record in alarms} == {"posture", "command"}
    assert max(record["t"] for record in alarms) == pytest.approx(acknowledged, abs=0.15)
