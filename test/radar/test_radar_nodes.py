"""Both nodes in a process of their own, over DDS."""

import time
from pathlib import Path

import numpy as np
import pytest

from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.emulator import RadarEmulator
from sitpaa_ros.sim.radar.mounts import MOUNTS, ROBOT, WALL
from sitpaa_ros.sim.radar.sensor import RadarSensor

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from sensor_msgs.msg import PointCloud2, PointField
from sitpaa_ros.msg import PointCloudSpotArray, PostureState
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from sitpaa_ros.messages import seconds
from sitpaa_ros.messages.radar import cloud_points
from sitpaa_ros.nodes.convert import header, pose_message
from sitpaa_ros.nodes.radar_messages import cloud_message

NODES = "radar_bridge", "radar_posture"


def faults(ros, diagnostics):
    statuses = [status for message in diagnostics for status in message.status]
    return " ".join(status.message for status in statuses if ros.namespace in status.name)


def drivers_cloud(points):
    """As TI's driver lays it out: PCL's padding, and intensity before velocity."""
    rows = np.zeros((len(points), 8), "<f4")
    rows[:, [0, 1, 2, 5, 4]] = points
    offsets = {"x": 0, "y": 4, "z": 8, "intensity": 16, "velocity": 20}
    fields = [PointField(name=name, offset=at, datatype=7, count=1) for name, at in offsets.items()]
    shape = {"height": 1, "width": len(rows), "point_step": 32, "row_step": rows.nbytes}
    return PointCloud2(fields=fields, data=rows.tobytes(), **shape)


def test_a_room_monitor_tells_an_empty_room_a_fall_and_a_dead_radar(ros, tmp_path):
    rng = np.random.default_rng(0)
    actor = Actor(Build(), rng, Pose(4.0, 0.5, 3.0))
    actor.walk_to([(2.5, 0.5)])
    actor.fall(np.pi / 2)
    motion, ports = actor.motion(), {"command_port": tmp_path / "a", "data_port": tmp_path / "b"}
    emulator = RadarEmulator(*ports.values(), RadarSensor(Mount.of(WALL), rng, tracks=True))
    postures = ros.listen(PostureState, "radar/posture")
    spots = ros.listen(PointCloudSpotArray, "radar/spots")
    clouds = ros.listen(PointCloud2, "radar/points")
    markers = ros.listen(MarkerArray, "radar/markers")
    diagnostics = ros.listen(DiagnosticArray, "/diagnostics")
    mount = {"height": WALL.height, "tilt": WALL.tilt, "frame_period": WALL.frame_period}
    process = ros.start(*NODES, **mount, **{name: str(port) for name, port in ports.items()})

    ros.wait(lambda: emulator.poll(time.monotonic(), []) or (postures and spots and markers))
    assert (postures[-1].id, postures[-1].reason, spots[-1].spots) == (-1, "nobody in view", [])

    def act():
        emulator.poll(time.monotonic(), [motion.at(time.monotonic() - started)])
        return postures[-1].fall and "alarm" in {marker.ns for marker in markers[-1].markers}

    started = time.monotonic()
    ros.wait(act, 20)
    fallen = postures[-1]
    assert (fallen.posture, fallen.header.frame_id) == (PostureState.LYING, "odom")
    assert (fallen.position.x, fallen.position.y) == pytest.approx(
        motion.joints[-1, 1, :2], abs=0.6
    )
    assert any(state.posture == PostureState.STANDING for state in postures)
    assert any(state.fall_suspected and not state.fall for state in postures)
    assert max(len(cloud_points(cloud)) for cloud in clouds) > 10

    emulator.close()
    ros.wait(lambda: all(why in faults(ros, diagnostics) for why in ("no such port", "no spots")))
    heard = len(postures)
    assert ros.call(Trigger, "radar/clear_falls").message == "cleared 1"
    assert len(postures) == heard
    assert "FALL: spot" in ros.output(process)
    process.terminate()
    assert process.wait(10) == 0


def test_a_robot_takes_another_drivers_clouds_and_needs_odometry(ros):
    rng, robot = np.random.default_rng(1), Pose(10.0, 5.0, np.pi / 2)
    actor = Actor(Build(), rng, Pose(10.0, 7.0, 0.0))
    actor.linger(60)
    motion, sensor = actor.motion(), RadarSensor(Mount.of(ROBOT), rng)
    clouds = ros.probe.create_publisher(PointCloud2, "radar/driver_points", 10)
    odometry = ros.probe.create_publisher(Odometry, "odom", 10)
    postures = ros.listen(PostureState, "radar/posture")
    ros.start(*NODES, height=ROBOT.height, tilt=ROBOT.tilt, mount_x=ROBOT.mount_x, on_robot=True)
    sent = []

    def send(with_odometry):
        sent.append(t := 0.055 * (1 + len(sent)))
        if with_odometry:
            message = Odometry(header=header(t, "odom"))
            message.pose.pose = pose_message(robot)
            odometry.publish(message)
        cloud = drivers_cloud(sensor.frame(t, [motion.at(t)], robot).points)
        cloud.header = header(t, "ti_mmwave_0")
        clouds.publish(cloud)
        ros.spin(0.04)
        return postures and postures[-1]

    ros.wait(lambda: send(False))
    assert (postures[-1].posture, postures[-1].reason) == (0, "no odometry for this frame")
    ros.wait(lambda: send(True).posture == PostureState.STANDING)
    person = postures[-1]
    assert (person.position.x, person.position.y) == pytest.approx((10.0, 7.0), abs=0.5)
    assert seconds(person.header.stamp) in map(pytest.approx, sent)


def test_clouds_are_read_by_field_name_and_refused_if_they_do_not_fit():
    points = np.arange(15.0).reshape(3, 5)
    assert np.array_equal(cloud_points(drivers_cloud(points)), points)
    assert np.array_equal(cloud_points(cloud_message(header(0, "radar"), points)), points)
    for name, value, words in ("width", 4, "fit"), ("width", 10**9, "limit"), ("fields", [], "x"):
        cloud = drivers_cloud(points)
        setattr(cloud, name, value)
        with pytest.raises(InputError, match=words):
            cloud_points(cloud)


@pytest.mark.parametrize("name", MOUNTS)
def test_the_shipped_configurations_have_the_mounts_that_are_measured(name):
    shipped = load_config(Path(__file__).parents[2] / "config" / f"radar_{name}.yaml").radar_bridge
    for key in "height", "tilt", "mount_x", "frame_period", "volume", "on_robot":
        assert getattr(shipped, key) == getattr(MOUNTS[name], key)
