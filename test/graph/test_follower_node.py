"""The follower as a real process, with this test as its sensors and its base."""

import math
import signal
import time

import pytest

pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Point, Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Joy, LaserScan
from sitpaa_ros.msg import FollowerStatus, LegState, PostureState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from sitpaa_ros.messages import seconds
from sitpaa_ros.nodes.convert import header, stamp
from sitpaa_ros.nodes.qos import LATCHED
from sitpaa_ros.radar.spot import NO_ODOMETRY


class Robot:
    """A person walks to and fro, 3 m ahead of a robot whose wheels slip."""

    def __init__(self, ros, qos=10, kind=Twist, **settings):
        self.ros, self.process = ros, ros.start("follower", **settings)
        self.commands, self.statuses = (
            ros.listen(kind, "cmd_vel"),
            ros.listen(FollowerStatus, "follower/status"),
        )
        self.delay, self.silent, self.now = 0.0, set(), time.time
        self._odometry = ros.probe.create_publisher(Odometry, "odom", qos)
        self._legs = ros.probe.create_publisher(LegState, "legs/state", qos)
        ros.probe.create_timer(0.05, self._sense)

    def _sense(self):
        now = self.now()
        self._odometry.publish(Odometry(header=header(now, "odom")))
        legs = LegState(header=header(now - self.delay, "odom"), state=LegState.WALKING)
        legs.probabilities = [0.0, 0.0, 1.0, 0.0, 0.0]
        legs.position, legs.velocity = Point(x=3 + 0.3 * math.sin(2 * now)), Vector3(x=0.5)
        if "legs" not in self.silent:
            self._legs.publish(legs)

    @property
    def speed(self):
        return (
            getattr(self.commands[-1], "twist", self.commands[-1]).linear.x if self.commands else 0
        )

    def enable(self):
        return self.ros.call(SetBool, "follower/enable", data=True)

    def drive(self):
        self.ros.wait(lambda: self.enable().success)
        self.commands.clear()
        self.ros.wait(lambda: self.speed > 0.1)
        return self

    def wait_for(self, reason):
        self.statuses.clear()
        self.ros.wait(
            lambda: self.statuses and self.statuses[-1].reason == reason and self.speed == 0
        )

    def keep_sending(self, message, topic, reason, qos=10):
        publisher = self.ros.probe.create_publisher(type(message), topic, qos)
        timer = self.ros.probe.create_timer(0.1, lambda: publisher.publish(message))
        self.wait_for(reason)
        timer.cancel()
        self.ros.spin(0.3)
        return publisher


def diagnosis(ros, words):
    seen = ros.listen(DiagnosticArray, "/diagnostics")
    ours = lambda one: one.name.startswith(ros.namespace) and words in one.message  # noqa: E731
    ros.wait(lambda: any(ours(one) for array in seen for one in array.status))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_05_the_last_command_after_a_signal_is_zero(ros, stop):
    robot = Robot(ros).drive()
    robot.process.send_signal(stop)
    robot.process.send_signal(stop)  # as under ros2 launch
    ros.wait(lambda: robot.process.poll() is not None and robot.speed == 0)
    assert "Traceback" not in ros.output(robot.process)


def test_05_the_last_command_after_an_exception_is_zero(ros, tmp_path, monkeypatch):
    (tmp_path / "sabotaged.py").write_text(
        "import sys\n"
        "from sitpaa_ros.nodes import follower, run\n"
        "follower.FollowerNode._on_acoustic = lambda *_: 1 / 0\n"
        "sys.exit(run.main())\n"
    )
    monkeypatch.setattr(ros, "program", [str(tmp_path / "sabotaged.py")])
    robot = Robot(ros).drive()
    publisher = ros.probe.create_publisher(PostureState, "acoustic/posture", 1)
    ros.probe.create_timer(0.1, lambda: publisher.publish(PostureState()))
    ros.wait(lambda: robot.process.poll() is not None and robot.speed == 0)
    assert "ZeroDivisionError" in ros.output(robot.process)


def test_01_07_it_is_silent_until_enabled_and_soon_after_it_stops(ros):
    robot = Robot(ros, qos=qos_profile_sensor_data)
    ros.wait(lambda: len(robot.statuses) > 30)
    assert robot.commands == []
    robot.drive()
    ros.call(SetBool, "follower/enable", data=False)
    robot.wait_for("disabled")
    ros.spin(1.5)
    commands, statuses = len(robot.commands), len(robot.statuses)
    ros.wait(lambda: len(robot.statuses) > statuses + 10)
    assert len(robot.commands) == commands


def test_02_it_says_why_it_refuses_and_works_once_the_sensor_starts(ros):
    robot = Robot(ros)
    robot.silent = {"legs"}
    ros.wait(lambda: robot.enable().message.startswith("no_leg_state"))
    diagnosis(ros, "nothing has come on legs/state")
    robot.silent = set()
    robot.drive()


@pytest.mark.parametrize("qos", [qos_profile_sensor_data, QoSProfile(depth=1)])
def test_04_an_emergency_stop_of_any_qos_needs_a_new_enable(ros, qos):
    robot = Robot(ros).drive()
    button = robot.keep_sending(Bool(data=True), "emergency_stop", "emergency_stop", qos)
    assert not robot.enable().success
    button.publish(Bool(data=False))
    ros.spin(1.0)
    assert robot.statuses[-1].mode == FollowerStatus.DISABLED
    robot.drive()


def test_04_an_emergency_stop_that_was_latched_before_the_start_counts(ros):
    ros.probe.create_publisher(Bool, "emergency_stop", LATCHED).publish(Bool(data=True))
    Robot(ros).wait_for("emergency_stop")


def test_driving_by_hand_takes_over_and_a_button_enables(ros):
    robot = Robot(ros, enable_button=7).drive()
    robot.keep_sending(Twist(linear=Vector3(y=0.2)), "cmd_vel_manual", "manual_takeover")
    robot.drive()
    joystick = robot.keep_sending(Joy(axes=[0.0, 0.9]), "joy", "manual_takeover")
    joystick.publish(Joy(buttons=[0] * 7 + [1]))
    ros.wait(lambda: robot.speed > 0)
    joystick.publish(Joy(buttons=[0] * 6 + [1, 1]))
    robot.wait_for("disabled")


def test_01_no_button_enables_until_one_is_set(ros):
    robot, joystick = Robot(ros), ros.probe.create_publisher(Joy, "joy", 10)
    robot.drive()
    robot.keep_sending(Joy(buttons=[0] * 6 + [1]), "joy", "disabled")
    for pressed in [0, 1] * 5:
        joystick.publish(Joy(buttons=[pressed] * 6 + [0] + [pressed] * 9))
        ros.spin(0.1)
    assert robot.statuses[-1].mode == FollowerStatus.DISABLED


def test_02_manual_commands_of_the_other_type_hold_it_and_are_named(ros):
    robot = Robot(ros).drive()
    teleoperation = ros.probe.create_publisher(TwistStamped, "cmd_vel_manual", 1)
    robot.wait_for("manual_mismatch")
    assert "probe uses TwistStamped" in robot.statuses[-1].explanation
    ros.probe.destroy_publisher(teleoperation)
    ros.wait(lambda: robot.speed > 0.1)


def test_04_stops_win_over_releases_outlast_a_restart_and_are_released_one_by_one(ros):
    settings = {"stop_topics": ["emergency_stop", "bumper"]}
    robot = Robot(ros, **settings).drive()
    bumper = robot.keep_sending(Bool(data=True), "bumper", "emergency_stop")
    pressed, released = (ros.probe.create_publisher(Bool, "emergency_stop", 10) for _ in range(2))
    timer = ros.probe.create_timer(0.2, lambda: pressed.publish(Bool(data=True)))
    ros.wait(lambda: "emergency_stop" in robot.statuses[-1].explanation)
    timer.cancel()
    ros.spin(0.3)
    robot.process.kill()
    robot.process.wait()
    ros.spin(0.3)
    ros.start("follower", **settings)
    robot.wait_for("emergency_stop")
    assert robot.enable().message.endswith("emergency_stop, bumper")

    timer.reset()
    ros.wait(lambda: min(one.get_subscription_count() for one in (bumper, pressed)) >= 2)
    ros.spin(1.0)
    for publisher in bumper, released:
        ros.probe.create_timer(0.05, lambda one=publisher: one.publish(Bool(data=False)))
    ros.wait(lambda: robot.enable().message.endswith("again: emergency_stop"))
    for _ in range(12):
        ros.spin(0.15)
        assert not robot.enable().success
    timer.cancel()
    robot.drive()


def test_04_17_a_fall_reaches_late_listeners_and_outlasts_a_restart(ros):
    robot = Robot(ros).drive()
    robot.keep_sending(PostureState(id=3, fall=True), "radar/posture", "fall")
    robot.process.kill()
    robot.process.wait()
    ros.start("follower")
    robot.wait_for("fall")
    alarms = ros.listen(Bool, "fall_alarm", LATCHED)
    lock = ros.listen(Bool, "fall_alarm", 1)  # as twist_mux listens: it misses what was latched
    ros.wait(lambda: alarms and alarms[-1].data and lock and lock[-1].data)
    assert robot.enable().message.startswith("fall")
    assert ros.call(Trigger, "follower/acknowledge_fall").success
    robot.wait_for("disabled")
    ros.wait(lambda: not alarms[-1].data)
    robot.drive()


def test_17_a_radar_without_odometry_is_no_empty_room(ros):
    robot = Robot(ros).drive()
    postures = ros.probe.create_publisher(PostureState, "radar/posture", 10)
    report = {"id": 1, "position": Point(x=0.6), "posture": PostureState.STANDING}
    ros.probe.create_timer(
        0.05, lambda: postures.publish(PostureState(header=header(time.time(), "odom"), **report))
    )
    robot.wait_for("bystander")
    report = {"id": -1, "position": Point(x=math.nan), "reason": NO_ODOMETRY}
    diagnosis(ros, "nothing of use comes on radar/posture")
    assert robot.speed == 0


def test_18_a_fall_in_a_crowd_is_not_lost(ros):
    robot = Robot(ros).drive()
    postures = ros.probe.create_publisher(PostureState, "radar/posture", 50)
    frame = [PostureState(id=spot, more=39 - spot, fall=spot == 20) for spot in range(40)]
    ros.wait(postures.get_subscription_count)
    ros.spin(2.0)
    for message in frame:
        postures.publish(message)
    robot.wait_for("fall")


def test_commands_carry_the_nodes_time_and_a_clock_offset_is_named(ros):
    robot = Robot(ros, kind=TwistStamped, enable_stamped_cmd_vel=True)
    robot.delay = 0.2
    robot.drive()
    ages = []
    ros.probe.create_subscription(
        TwistStamped,
        "cmd_vel",
        lambda sent: ages.append(time.time() - seconds(sent.header.stamp)),
        1,
    )
    ros.wait(lambda: len(ages) > 10)
    assert min(ages) < 0.1
    robot.delay = 120.0
    robot.wait_for("clock_mismatch")


@pytest.mark.parametrize("stamped", [False, True])
def test_a_base_that_takes_the_other_type_is_named(ros, stamped):
    Robot(ros, kind=Twist if stamped else TwistStamped, enable_stamped_cmd_vel=stamped)
    diagnosis(ros, f"set enable_stamped_cmd_vel to {str(not stamped).lower()}")


def test_14_it_stops_when_the_clock_jumps_or_stands_still_and_recovers(ros):
    robot, start = Robot(ros, use_sim_time=True), time.time()
    clock = ros.probe.create_publisher(Clock, "/clock", 1)
    ros.probe.create_timer(0.01, lambda: clock.publish(Clock(clock=stamp(robot.now()))))
    for offset in 500, 100, 900, None:
        frozen = robot.now()
        robot.now = lambda o=offset, f=frozen: f if o is None else time.time() - start + o
        if offset == 500:
            robot.drive()
            continue
        robot.commands.clear()
        ros.wait(lambda: any(command.linear.x == 0 for command in robot.commands))
        if offset:
            ros.wait(lambda: robot.speed > 0.1)


def test_25_bad_parameters_are_refused_at_the_start_and_while_it_runs(ros):
    wrong = ros.start("follower", max_sped=0.2)
    ros.wait(lambda: wrong.poll() is not None)
    assert wrong.returncode == 2
    assert "did you mean max_speed" in ros.output(wrong)

    def change(name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return ros.call(SetParameters, "follower/set_parameters", parameters=parameters).results[0]

    robot = Robot(ros).drive()
    assert "min_distance must be less" in change("desired_distance", 0.52).reason
    assert not change("braking", 9.0).successful
    assert change("max_speed", 1).successful
    ros.wait(lambda: robot.speed > 0.6)


@pytest.mark.parametrize("topic", ["cliff", "bumper"])
def test_30_the_bases_cliff_sensor_and_bumper_stop_it(ros, topic):
    robot = Robot(ros).drive()
    assert robot.statuses[-1].gap == pytest.approx(3.0, abs=0.35)
    robot.keep_sending(Bool(data=True), topic, "emergency_stop")
    assert robot.statuses[-1].explanation.endswith(topic)


def test_27_being_blocked_is_a_reason_and_a_warning(ros):
    robot, reports = Robot(ros).drive(), ros.listen(DiagnosticArray, "/diagnostics")
    scans = ros.probe.create_publisher(LaserScan, "scan", 1)
    walled_in = LaserScan(angle_increment=math.tau / 360, range_max=10.0, ranges=[0.35] * 360)

    def scan():
        walled_in.header = header(time.time(), "laser")
        scans.publish(walled_in)

    ros.probe.create_timer(0.1, scan)
    robot.wait_for("blocked")
    diagnosis(ros, "blocked")
    levels = {one.level for array in reports for one in array.status if "blocked" in one.message}
    assert levels == {DiagnosticStatus.WARN}
