"""Gazebo as a second simulator. What needs Gazebo itself skips without it."""

import math
import time
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pytest

from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.sim.gazebo.process import GazeboProcess, find_gazebo
from sitpaa_ros.sim.gazebo.sdf import world_sdf
from sitpaa_ros.sim.gazebo.world import STEP, GazeboWorld
from sitpaa_ros.sim.scenario import load_scenario

STRAIGHT = """
scan: true
walls: [[3, 0.425, 3, 3], [3, -0.425, 3, -3]]
person: {does: [{stand: 2}, {walk: [5.5, 0]}, {stand: 3}]}
"""
# The person walks through the wall, and without a scan the robot cannot know of it.
BLIND = "{walls: [3, -2, 3, 2], person: {does: [{stand: 2}, {walk: [7, 0]}]}}"


@pytest.fixture
def gazebo():
    try:
        find_gazebo()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture
def bench(gazebo, sitpaa, tmp_path):
    pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

    def run(story):
        (tmp_path / "story.yaml").write_text(story)
        status, output, errors = sitpaa("bench", "gazebo", tmp_path / "story.yaml", "--runs", 1)
        assert status == 0, errors
        return output

    return run


def test_gazebos_walls_are_the_scenarios():
    scenario, walls = load_scenario("door"), []
    for model in ElementTree.fromstring(world_sdf(scenario, Pose(), {})).iter("model"):
        if model.get("name").startswith("wall"):
            x, y, *_, yaw = map(float, model.findtext("pose").split())
            half = float(model.findtext(".//collision//size").split()[0]) / 2
            walls.append(
                [*Pose(x, y, yaw).to_parent(-half, 0), *Pose(x, y, yaw).to_parent(half, 0)]
            )
    assert np.array(walls) == pytest.approx(scenario.walls)


def test_without_gazebo_one_line_says_how_to_install_it(sitpaa, monkeypatch, tmp_path):
    monkeypatch.setenv("SITPAA_GAZEBO", str(tmp_path))
    status, _, errors = sitpaa("bench", "gazebo")
    assert status == 2
    (line,) = errors.splitlines()
    assert "micromamba create" in line


def test_the_base_times_out_and_feels_a_leg(gazebo):
    with closing(GazeboWorld(load_scenario("door"), Config(), waiting=True)) as world:
        world.base.command(0.4, 0.0)
        for _ in range(round(2 / STEP)):
            world.step()
        assert world.base.pose.x == pytest.approx(0.16, abs=0.03)  # from 0.1 s to 0.5 s
        assert world.touched == []
        ours = world.laser.true_ranges(0.0, world.base.pose, world.bodies(), world.girths)
        # Gazebo's walls have a thickness, and ours have none.
        assert np.percentile(abs(world.new_scan.ranges - ours), 90) < 0.12

        for _ in range(round(3 / STEP)):
            world.base.command(0.4, 0.0)
            world.step()
        assert {name.partition("_")[0] for name in world.touched} == {"person"}


def test_a_run_into_a_wall_is_a_contact(bench):
    output = bench(BLIND)
    assert "did not arrive" in output
    assert "touched wall_1;" in output


def test_a_straight_walk_arrives_and_stalls_do_not_change_it(bench, monkeypatch):
    step, commands, stall = GazeboProcess.step, [], 0.0

    def watched(process, **request):
        commands.append((request["v"], request["w"]))
        time.sleep(stall if math.isclose(request["t"] % 4, 0) else 0.0)
        return step(process, **request)

    monkeypatch.setattr(GazeboProcess, "step", watched)
    assert "1 of 1 arrived and touched nothing" in bench(STRAIGHT)
    first, commands, stall = commands, [], 0.6  # longer than any of the follower's timeouts
    bench(STRAIGHT)
    assert commands == first
