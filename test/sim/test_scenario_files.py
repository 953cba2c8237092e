"""Furniture and troubles in a scenario's YAML file."""

import re
from pathlib import Path

import numpy as np
import pytest

from sitpaa_ros.config import Config, load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.sim.robot import Robot
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.troubles import KINDS, Shadow
from sitpaa_ros.sim.wiring import wired

MANUAL = (Path(__file__).parents[2] / "docs/simulator.md").read_text()


def load(folder, text):
    (folder / "story.yaml").write_text(text)
    return load_scenario(str(folder / "story.yaml"))


def test_the_manuals_example_loads(tmp_path):
    scenario = load(tmp_path, re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
    path = scenario.person.joint("pelvis")[:, :2]
    assert scenario.troubles == [Shadow(5.0, 2.0, "left_a right_a", 0.45, 1.0)]
    assert [piece.kind for piece in scenario.furniture[:7]] == ["chair", "box", *["post"] * 5]
    assert all(np.linalg.norm(path - one.at, axis=1).min() > 0.6 for one in scenario.furniture[2:])


def test_the_manual_names_every_trouble():
    assert [kind for kind in KINDS if f"`{kind}`" not in MANUAL] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("troubles: [{kind: shadwo}]", "entry 1: unknown kind 'shadwo': did you mean shadow"),
        ("troubles: [{kind: held}, {start: 1}]", "entry 2: it needs a kind"),
        ("troubles: [{kind: [held]}]", "unknown kind"),
        ("troubles: [{kind: shadow, depth: 2}]", "depth must be from 0 to 1.6 m"),
        ("troubles: [{kind: held, duration: .nan}]", "duration must be from"),
        ("troubles: [{kind: held, start: soon}]", "start must be a number"),
        ("troubles: [{kind: held, depth: 1}]", "unknown key 'depth'"),
        ("troubles: [{kind: range_gap, links: [left_c]}]", "unknown link 'left_c'"),
        ("troubles: [{kind: range_gap, links: []}]", "unknown link"),
        ("troubles: [{kind: frozen_scan}]", "needs scan: true"),
        ("troubles: held", "must be a list"),
        ("furniture: [{kind: chair}]", "needs a place"),
        ("furniture: [{kind: sofa, at: [1, 1]}]", "kind must be one of"),
        ("furniture: [{at: [1, 1], size: [1]}]", "size must be"),
        ("scanner: sick", "scanner must be one of"),
    ],
)
def test_a_mistake_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, f"person: {{does: [stand: 1]}}\n{line}")


def test_the_live_simulator_gets_the_users_robot(tmp_path):
    defaults = Config()
    config = Config(
        uwb_ranging=defaults.uwb_ranging.updated({"baseline": 0.4}),
        leg_state=defaults.leg_state.updated({"uwb_x": -0.1}),
        follower=defaults.follower.updated({"scan_x": 0.2, "robot_radius": 0.3}),
        radar_bridge=defaults.radar_bridge.updated({"height": 0.9}),
    )
    joined = wired(config, "errand", load_scenario("errand"), tmp_path)
    simulated = Robot.of(load_config(Path(joined.simulator.robot)))
    assert simulated == Robot.of(joined) == Robot.of(config) != Robot.of(defaults)
