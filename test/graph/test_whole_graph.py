"""From serial bytes to cmd_vel: the real nodes, as separate processes, over DDS."""

import json
import os
import re
import signal
import sys
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import GetParameters
from rclpy.qos import qos_profile_sensor_data
from real_scans import CLIPS, bag_of, median_error
from ros_graph import RosGraph
from rosgraph_msgs.msg import Clock
from sitpaa_ros.msg import FollowerStatus, LegDistances, LegState, PostureState
from std_msgs.msg import Bool
from visualization_msgs.msg import MarkerArray

from sitpaa_ros.config import Config, save_config
from sitpaa_ros.follow.reasons import Mode
from sitpaa_ros.messages import seconds
from sitpaa_ros.nodes.convert import header
from sitpaa_ros.nodes.qos import LATCHED
from sitpaa_ros.recordings.bag import open_bag
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import wired

ROOT = Path(__file__).parents[2]
UWB = "uwb_ranging", "leg_state", "follower"
SHORT = "person: {does: [{stand: 3}, {walk: [[3.5, 0], [4, 1]]}, {stand: 2}]}"
LAPS = [[4, 0], [4, 4], [0, 4], [0, 0]] * 8
ENDLESS = f"person: {{speed: 0.45, does: [{{stand: 1}}, {{walk: {LAPS}}}]}}"


class Graph:
    def __init__(self, ros, folder, story, nodes=(*UWB, "simulator"), **more):
        folder.mkdir(exist_ok=True)
        (folder / "story.yaml").write_text(story)
        self.ros = ros
        self.settings = {
            "scenario": str(folder / "story.yaml"),
            **{port: str(folder / port) for port in ("port_a", "port_b")},
            "left_id": "0C25",
            "right_id": "820C",
            "enable_follower": True,
            **more,
        }
        self.statuses = ros.listen(FollowerStatus, "follower/status")
        self.odometry = ros.listen(Odometry, "odom", qos_profile_sensor_data)
        self.processes = {}
        for name in nodes:
            self.start(name)

    def start(self, name):
        self.processes[name] = self.ros.start(name, **self.settings)

    def wait_until_driving(self):
        self.ros.wait(lambda: self.odometry and self.odometry[-1].twist.twist.linear.x > 0.2)


EVENTFUL = """
scan: true
radar: true
desk: true
walls: [[-1, 1.5, 8, 1.5], [-1, -1.2, 8, -1.2], [8, -1.2, 8, 1.5]]
troubles:
  - {kind: shadow, start: 4, duration: 1.5, depth: 1.0, rise: 0.5}
  - {kind: frozen_ranges, start: 6, duration: 1.5, links: tag_a}
  - {kind: frozen_scan, start: 10, duration: 1}
  - {kind: range_gap, start: 13, duration: 1}
person: {speed: 0.4, does: [{stand: 1}, {walk: [[4, 0], [7, 0.4]]}, {stand: 2}, {sit: 3}]}
"""


def test_26_it_follows_and_the_replay_of_its_bag_decides_the_same(ros, tmp_path, sitpaa):
    (tmp_path / "story.yaml").write_text(EVENTFUL)
    story = str(tmp_path / "story.yaml")
    config = wired(Config(), story, load_scenario(story), tmp_path)
    # The recorder must hear the first round, so the ports appear only once all have met.
    late = {port: str(tmp_path / f"late_{port}") for port in ("port_a", "port_b")}
    live = replace(
        config,
        uwb_ranging=config.uwb_ranging.updated(late),
        recorder=config.recorder.updated({"record": str(tmp_path / "bag")}),
    )
    save_config(live, settings := tmp_path / "live.yaml")
    poses, statuses = (
        ros.listen(PoseStamped, "legs/pose"),
        ros.listen(FollowerStatus, "follower/status"),
    )
    seats = ros.listen(PostureState, "acoustic/posture")
    recorder = ros.start_with(settings, "recorder")
    for nodes in (
        ["simulator"],
        ["uwb_ranging", "radar_bridge", "radar_posture", "acoustic_posture"],
        ["leg_state"],
        ["follower"],
    ):
        ros.start_with(settings, *nodes)
    ros.wait(lambda: ros.probe.count_subscribers("scan") == 3 and statuses and seats, timeout=180)
    ros.spin(3.0)
    for port, path in late.items():
        os.symlink(getattr(config.simulator, port), path)
    ros.wait(lambda: poses and poses[-1].pose.position.x > 6.5, timeout=90)
    ros.spin(6.0)
    recorder.terminate()
    assert recorder.wait(20) == 0

    output = sitpaa("replay", tmp_path / "bag", "--config", settings, "--jsonl")[1]
    records = list(map(json.loads, output.splitlines()))
    assert {"radar", "echo"} <= {record["kind"] for record in records}
    replayed = {one["t"]: records[n + 1] for n, one in enumerate(records) if one["kind"] == "legs"}
    answers = {}
    with open_bag(tmp_path / "bag", pytest.fail) as bag:
        recorded = [status for _, _, status in bag.messages(["follower/status"])]
    for status in recorded:
        answers.setdefault(seconds(status.legs_stamp), status)
    pairs = [
        (status, replayed[t]) for t, status in answers.items() if status.mode and t in replayed
    ]
    alike = [
        status.reason
        for status, record in pairs
        if (Mode(status.mode).name.lower(), status.reason) == (record["mode"], record["reason"])
        and abs(status.v - record["v"]) + abs(status.w - record["w"]) < 0.02
    ]
    print(f"{len(alike)} of {len(pairs)} rounds are alike")
    assert {"following", "frozen_ranges", "frozen_scan"} <= set(alike)
    # A gap in the ranges is found by a tick, between two rounds.
    assert "stale_leg_state" in {status.reason for status in recorded}
    assert "stale_leg_state" in {record.get("reason") for record in records}
    # On a busy computer, a node and the recorder can hear two messages in different orders.
    assert len(alike) > 0.9 * len(pairs) > 150


@pytest.mark.parametrize("name", CLIPS)
def test_a_bag_of_real_scans_goes_through_the_live_nodes(ros, name, data, tmp_path):
    mount, truth = bag_of(data("lidar"), name, tmp_path / "bag")
    states, statuses = (
        ros.listen(LegState, "legs/state"),
        ros.listen(FollowerStatus, "follower/status"),
    )
    if "outdoor" in name:  # it has no odometry
        wheels = ros.probe.create_publisher(Odometry, "odom", 10)
        ros.probe.create_subscription(
            Clock,
            "/clock",
            lambda now: wheels.publish(Odometry(header=header(seconds(now.clock), "odom"))),
            1,
        )
    ros.start(
        "leg_state", "follower", "player", bag=str(tmp_path / "bag"), use_sim_time=True, **mount
    )
    last = max(truth)
    ros.wait(lambda: statuses and seconds(statuses[-1].legs_stamp) > last - 0.01, timeout=150)
    found = {
        round(seconds(one.header.stamp), 3): (one.position.x, one.position.y) for one in states
    }
    assert median_error(truth, found) < 0.15
    assert any(status.mode != FollowerStatus.DISABLED for status in statuses)


def test_two_robots_in_two_namespaces_keep_apart(ros, tmp_path):
    (tmp_path / "other").mkdir()
    with closing(RosGraph(tmp_path / "other")) as other_ros:
        other = Graph(other_ros, tmp_path / "other", ENDLESS, enable_follower=False)
        other_ros.wait(lambda: other.statuses and other.odometry)
        ros.probe.create_timer(0.01, lambda: other_ros.spin(0.005))
        Graph(ros, tmp_path, ENDLESS).wait_until_driving()
        other.statuses.clear()
        ros.wait(lambda: len(other.statuses) > 30)
        assert {status.reason for status in other.statuses} == {"disabled"}
        assert other.odometry[-1].pose.pose.position.x == 0


def test_the_bag_has_a_stop_that_was_latched_before_it_began(ros, tmp_path):
    button = ros.probe.create_publisher(Bool, "emergency_stop", LATCHED)
    button.publish(Bool(data=True))
    graph = Graph(ros, tmp_path, SHORT, (*UWB, "simulator", "recorder"), record=f"{tmp_path}/bag")
    ros.wait(lambda: ros.probe.count_subscribers("legs/distances") == 2)
    ranges = ros.listen(LegDistances, "legs/distances")
    ros.wait(lambda: len(ranges) > 30)
    graph.processes["recorder"].terminate()
    graph.processes["recorder"].wait(20)
    with open_bag(tmp_path / "bag", pytest.fail) as bag:
        assert "emergency_stop" in bag.topics
        assert all(message.data for _, _, message in bag.messages(["emergency_stop"]))


def test_a_bag_loops_through_the_live_nodes(ros, tmp_path, sitpaa):
    (tmp_path / "story.yaml").write_text(
        "person: {does: [{stand: 2}, {walk: [2.8, 0]}]}\nscan: true"
    )
    sitpaa("simulate", tmp_path / "story.yaml", "--out", tmp_path / "run")
    states, statuses = (
        ros.listen(LegState, "legs/state"),
        ros.listen(FollowerStatus, "follower/status"),
    )
    ros.start(
        "leg_state",
        "follower",
        "player",
        bag=str(tmp_path / "run/bag"),
        loop=True,
        use_sim_time=True,
    )

    def passes(messages):
        times = [seconds(message.header.stamp) for message in messages]
        starts = [0, *(i for i in range(1, len(times)) if times[i] < times[i - 1] - 1)]
        return [messages[a:b] for a, b in pairwise(starts)]

    ros.wait(lambda: len(passes(states)) >= 2 and len(passes(statuses)) >= 2)
    first, second = ([state.state for state in one] for one in passes(states)[:2])
    assert abs(first.count(LegState.WALKING) - second.count(LegState.WALKING)) <= 3
    assert all(max(status.v for status in one) > 0.3 for one in passes(statuses)[-2:])


def test_the_rviz_file_and_the_reference_match_the_running_graph(ros, tmp_path):
    radar = {port: str(tmp_path / port) for port in ("command_port", "data_port")}
    graph = Graph(
        ros,
        tmp_path,
        ENDLESS + "\nscan: true",
        ["simulator"],
        on_robot=True,
        height=0.7,
        tilt=-0.1,
        **radar,
    )
    nodes = (
        "uwb_ranging",
        "leg_state",
        "follower",
        "radar_bridge",
        "radar_posture",
        "acoustic_posture",
    )
    ros.start(*nodes, **graph.settings, sound_source="topic")
    topics = re.findall(r"Value: ([\w/]+)", (ROOT / "config/sitpaa.rviz").read_text())
    shown = [ros.listen(MarkerArray, topic, qos_profile_sensor_data) for topic in topics]
    ros.wait(lambda: all(arrays and len(arrays[-1].markers) > 1 for arrays in shown), timeout=120)
    for markers in (arrays[-1].markers for arrays in shown):
        assert len({(marker.ns, marker.id) for marker in markers}) == len(markers)
        assert all(
            marker.color.a > 0 and marker.header.frame_id == "odom" for marker in markers[1:]
        )

    names = ros.probe.get_topic_names_and_types() + ros.probe.get_service_names_and_types()
    ours = [name.removeprefix(ros.namespace + "/") for name, _ in names if ros.namespace in name]
    reference = (ROOT / "docs/ros.md").read_text()
    of_ros = re.compile(r".*_parameter|.*get_type_description")
    assert [name for name in ours if not of_ros.match(name) and f"`{name}`" not in reference] == []


def test_the_demo_shows_its_status_and_leaves_a_picture(ros, tmp_path):
    (tmp_path / "story.yaml").write_text(SHORT)
    arguments = "demo", tmp_path / "story.yaml", "--out", tmp_path
    demo = ros.run([sys.executable, "-X", "importtime", "-m", "sitpaa_ros", *arguments])
    ros.wait(lambda: demo.poll() is not None, timeout=120)
    assert demo.returncode == 0, ros.output(demo)
    assert "legs walking | following the person" in ros.output(demo)
    assert " torch\n" not in ros.output(demo)
    assert os.path.getsize(tmp_path / "run.png") > 10_000


@pytest.mark.parametrize("name", ["demo", "follow", "replay"])
def test_a_launch_file_starts_its_nodes(ros, name, tmp_path, errand):
    pytest.importorskip("launch_ros", reason="ros2 launch has no wheels")
    settings = tmp_path / "robot.yaml"
    ports = {"port_a": str(tmp_path / "a"), "port_b": str(tmp_path / "b")}
    settings.write_text(json.dumps({"/**/uwb_ranging": {"ros__parameters": ports}}))
    more = {
        "demo": "scenario:=errand",
        "follow": f"record:={tmp_path}/bag",
        "replay": f"bag:={errand}/bag",
    }
    arguments = f"namespace:={ros.namespace}", f"params_file:={settings}", more[name]
    statuses = ros.listen(FollowerStatus, "follower/status")
    launch = ros.run(["ros2", "launch", "-n", "sitpaa_ros", f"{name}.launch.py", *arguments])
    wanted = "disabled" if name == "follow" else "following"
    ros.wait(lambda: sum(status.reason == wanted for status in statuses) > 20)
    launch.send_signal(signal.SIGINT)
    assert launch.wait(30) == 0
    assert "Traceback" not in ros.output(launch)


def test_a_replay_opens_no_device_whatever_the_file_says(ros, tmp_path, errand):
    pytest.importorskip("launch_ros", reason="ros2 launch has no wheels")
    sections = {"/**": {"height": 0.7}, "/**/radar_bridge": {"data_port": "/dev/the_radar"}}
    settings = {name: {"ros__parameters": values} for name, values in sections.items()}
    (tmp_path / "robot.yaml").write_text(json.dumps(settings))
    arguments = f"namespace:={ros.namespace}", f"params_file:={tmp_path}/robot.yaml", "radar:=true"
    command = "ros2", "launch", "-n", "sitpaa_ros", "replay.launch.py", f"bag:={errand}/bag"
    launch = ros.run([*command, *arguments])
    answer = ros.call(GetParameters, "radar_bridge/get_parameters", names=["data_port"])
    launch.send_signal(signal.SIGINT)
    launch.wait(30)
    assert answer.values[0].string_value == ""
