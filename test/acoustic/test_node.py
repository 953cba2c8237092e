import numpy as np
import pytest

from sitpaa_ros.acoustic.chain import DRIVING
from sitpaa_ros.sim.acoustic.desk import Desk
from sitpaa_ros.sim.acoustic.sound_server import MICROPHONE, SPEAKER

msg = pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")


def test_it_reads_a_sound_card_and_publishes_only_the_band(start_server, ros):
    server = start_server("upright")
    with open("/dev/urandom") as noise:  # stands in for speech
        server.start(["pacat", "-d", "air", "--rate=8000", "--volume=30000"], stdin=noise)
    postures = ros.listen(msg.PostureState, "acoustic/posture")
    sounds = ros.listen(msg.Sound, "acoustic/sound")
    node = ros.start("acoustic_posture", microphone=MICROPHONE, speaker=SPEAKER)
    ros.wait(lambda: postures and postures[-1].posture == msg.PostureState.SITTING)
    assert postures[-1].source == "acoustic"
    assert postures[-1].position.x == pytest.approx(0.5, abs=0.15)

    samples = np.array(sounds[-1].samples)
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
    assert spectrum[: len(spectrum) * 2 // 3].sum() < 1e-9 * spectrum.sum()
    node.terminate()
    assert node.wait(10) == 0


def test_it_takes_sound_from_a_topic_and_says_why_it_knows_nothing(ros):
    from diagnostic_msgs.msg import DiagnosticArray
    from nav_msgs.msg import Odometry

    from sitpaa_ros.nodes.acoustic_posture import NO_SOUND, sound_message

    postures = ros.listen(msg.PostureState, "acoustic/posture")
    reports = ros.listen(DiagnosticArray, "/diagnostics")
    sounds = ros.probe.create_publisher(msg.Sound, "acoustic/sound", 10)
    odometry, moving = ros.probe.create_publisher(Odometry, "odom", 10), Odometry()
    ros.start("acoustic_posture", sound_source="topic")
    ros.wait(lambda: postures and postures[-1].reason == NO_SOUND)
    ros.wait(lambda: any(one.message == NO_SOUND for report in reports for one in report.status))

    desk = Desk("upright")

    def play():
        sounds.publish(sound_message(desk.t, "microphone", desk.sound(0.1)))
        odometry.publish(moving)

    ros.probe.create_timer(0.05, play)
    ros.wait(lambda: postures[-1].seated_posture == "upright")
    moving.twist.twist.linear.x = 0.3
    ros.wait(lambda: postures[-1].reason == DRIVING)
    assert postures[-1].posture == msg.PostureState.UNKNOWN
