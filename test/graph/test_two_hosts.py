"""Sensors on one host and the follower on another, as network namespaces with no way out."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

WATCH = """
import rclpy
from nav_msgs.msg import Odometry
rclpy.init()
node = rclpy.create_node("watch")
node.create_subscription(Odometry, "odom", lambda m: print(m.twist.twist.linear.x, flush=True), 1)
rclpy.spin(node)
"""


def new_host(ros):
    holder = ros.run(["unshare", "--net", "sleep", "300"])
    ros.wait(lambda: os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
    return holder.pid


def on(host, *command):
    subnet = "env", "-u", "ROS_LOCALHOST_ONLY", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"
    return ["nsenter", "--net", "--target", str(host), *subnet, *map(str, command)]


def test_it_follows_through_loss_and_delay_and_stops_in_a_partition(ros, tmp_path):
    if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode:
        pytest.skip("needs the right to make network namespaces")
    robot, computer, cable = (new_host(ros) for _ in range(3))
    for number, (host, end) in enumerate([(robot, "a"), (computer, "b")], start=1):
        plug = f"ip link add name {end} up mtu 9000 type veth peer name eth mtu 9000 netns {host}"
        address = f"ip address add 10.77.0.{number}/24 dev eth && ip link set lo up"
        subprocess.run(on(cable, *plug.split()), check=True)
        route = "ip link set eth up && ip route add default dev eth"
        subprocess.run(on(host, "sh", "-c", f"{address} && {route}"), check=True)
    link = ros.run(on(cable, sys.executable, Path(__file__).with_name("lossy_link.py"), 0.05, 0.03))

    (tmp_path / "story.yaml").write_text(
        "person: {speed: 0.42, does: [{stand: 1}, {walk: [100, 0]}]}"
    )
    settings = {"scenario": tmp_path / "story.yaml", "enable_follower": "true"}
    settings |= {
        "port_a": tmp_path / "a",
        "port_b": tmp_path / "b",
        "left_id": "0C25",
        "right_id": "820C",
    }
    nodes, parameters = (sys.executable, *ros.program), [f"{k}:={v}" for k, v in settings.items()]
    arguments = "--ros-args", *(word for parameter in parameters for word in ("-p", parameter))
    ros.run(on(robot, *nodes, "uwb_ranging", "leg_state", "simulator", *arguments))
    follower = ros.run(on(computer, *nodes, "follower"))
    watch = ros.run(on(robot, sys.executable, "-c", WATCH))

    def speeds():
        return [float(line) for line in ros.output(watch).splitlines()[-101:-1]] or [0.0]

    ros.wait(lambda: min(speeds()) > 0.1, timeout=90)
    link.send_signal(signal.SIGUSR1)
    ros.wait(lambda: max(speeds()) == 0 and "gone quiet" in ros.output(follower))
    link.send_signal(signal.SIGUSR1)
    ros.wait(lambda: min(speeds()) > 0.1)
