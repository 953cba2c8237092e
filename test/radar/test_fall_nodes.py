"""A fall's acknowledgement between real processes, and a follower that cannot keep its latches."""

import time

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from diagnostic_msgs.msg import DiagnosticArray
from sitpaa_ros.msg import PointCloudSpotArray, PostureState
from std_msgs.msg import Bool, Empty
from std_srvs.srv import Trigger

from sitpaa_ros.geometry import ORIGIN
from sitpaa_ros.nodes.qos import LATCHED
from sitpaa_ros.nodes.radar_messages import scene_message
from sitpaa_ros.radar.spot import Scene, Spot
from sitpaa_ros.radar.track import NO_SPOT_POINTS
from sitpaa_ros.recordings.bag_topics import typestore


def test_one_acknowledgement_at_either_node_settles_both_and_outlasts_a_restart(ros):
    ros.start("radar_posture", long_lie_time=0.5)
    follower, lying = ros.start("follower"), [0]
    spots = ros.probe.create_publisher(PointCloudSpotArray, "radar/spots", 10)

    def send():
        seen = [Spot(n, 2.0 + 2 * n, 0.0, 0.2, 0.0, 0.0, 0.0, NO_SPOT_POINTS, None) for n in lying]
        spots.publish(scene_message(Scene(time.time(), seen, ORIGIN), "odom"))

    def alarm_is(raised):
        alarms.clear()
        postures.clear()
        ros.wait(lambda: postures and alarms and alarms[-1].data == postures[-1].fall == raised)

    ros.probe.create_timer(0.05, send)
    alarms = ros.listen(Bool, "fall_alarm", LATCHED)
    postures = ros.listen(PostureState, "radar/posture")
    recorded = []
    ros.probe.create_subscription(Empty, "fall_acknowledged", recorded.append, 10, raw=True)
    alarm_is(True)
    assert ros.call(Trigger, "follower/acknowledge_fall").success
    alarm_is(False)
    ros.wait(lambda: recorded)
    assert typestore().deserialize_cdr(recorded[0], "std_msgs/msg/Empty")

    follower.kill()
    follower.wait()
    ros.spin(0.2)
    alarms.clear()
    ros.start("follower")
    ros.wait(lambda: len(alarms) > 3)
    assert not any(alarm.data for alarm in alarms)

    lying[:] = [1]
    alarm_is(True)
    assert ros.call(Trigger, "radar/clear_falls").message == "cleared 1"
    alarm_is(False)


def test_a_home_that_cannot_be_written_is_diagnosed_and_tried_again(ros, tmp_path, monkeypatch):
    (obstacle := tmp_path / "file").touch()  # unlike a folder's mode, this stops root too
    monkeypatch.setenv("ROS_HOME", str(obstacle / "ros"))
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "log"))
    ros.start("follower")
    arrays = ros.listen(DiagnosticArray, "/diagnostics")

    def diagnosis():
        ours = f"{ros.namespace}/follower: latches"
        return ["", *(one.message for a in arrays for one in a.status if one.name == ours)][-1]

    ros.wait(diagnosis)
    assert all(words in diagnosis() for words in ("would lose a fall", str(obstacle), "ROS_HOME"))
    alarms = ros.listen(Bool, "fall_alarm", LATCHED)
    radar = ros.probe.create_publisher(PostureState, "radar/posture", 10)
    ros.probe.create_timer(0.1, lambda: radar.publish(PostureState(id=3, fall=True)))
    ros.wait(lambda: alarms and alarms[-1].data)
    obstacle.unlink()
    ros.wait(lambda: diagnosis() == "ok")
    assert len(list((obstacle / "ros").glob("*.fall"))) == 1
