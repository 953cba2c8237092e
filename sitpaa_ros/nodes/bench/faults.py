"""What can go wrong on a robot. Each fault lasts for as long as its context."""

from __future__ import annotations

import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from sitpaa_ros.nodes.bench.rig import Rig
from sitpaa_ros.sim.acoustic.sound_server import SoundServer
from sitpaa_ros.sim.devices import RADAR, TAG_A, TAG_B


class Fault(NamedTuple):
    name: str
    happen: Callable[[Rig], AbstractContextManager[None]]
    stops: bool  # the robot must come to rest; otherwise it must go on
    said: str = ""  # must be among the follower's reasons or the diagnostics; a dead node is silent


@contextmanager
def _unplugged(device: str, rig: Rig) -> Iterator[None]:
    rig.simulator.devices.unplug(device)
    yield
    rig.simulator.devices.plug_in(device)


@contextmanager
def _frozen(device: str, rig: Rig) -> Iterator[None]:
    rig.simulator.devices.frozen.add(device)
    yield
    rig.simulator.devices.frozen.clear()


@contextmanager
def _noisy(device: str, rig: Rig) -> Iterator[None]:
    rig.simulator.devices.noisy.add(device)
    yield
    rig.simulator.devices.noisy.clear()


@contextmanager
def _without_odometry(rig: Rig) -> Iterator[None]:
    rig.simulator.sends_odometry = False
    yield
    rig.simulator.sends_odometry = True


@contextmanager
def _stalled(node: str, rig: Rig) -> Iterator[None]:
    rig.processes[node].suspend()
    yield
    rig.processes[node].resume()


@contextmanager
def _killed(node: str, rig: Rig) -> Iterator[None]:
    rig.processes[node].kill()
    yield
    rig.start(node)


@contextmanager
def _disk_full(rig: Rig) -> Iterator[None]:
    """A limit on the size of files needs no rights, as a small file system would."""
    recorder = rig.processes["recorder"]
    usual = recorder.rlimit(resource.RLIMIT_FSIZE)
    recorder.rlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    recorder.rlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def _clock_jumped(seconds: float, rig: Rig) -> Iterator[None]:
    rig.clock_offset += seconds
    yield


def _sound_server(rig: Rig) -> SoundServer:
    assert rig.simulator.desk
    assert rig.simulator.desk.server
    return rig.simulator.desk.server


@contextmanager
def _microphone_unplugged(rig: Rig) -> Iterator[None]:
    _sound_server(rig).unplug_microphone()
    yield
    _sound_server(rig).plug_microphone_in()


@contextmanager
def _sound_frozen(rig: Rig) -> Iterator[None]:
    _sound_server(rig).server.send_signal(signal.SIGSTOP)
    yield
    _sound_server(rig).server.send_signal(signal.SIGCONT)


@contextmanager
def _sound_noisy(rig: Rig) -> Iterator[None]:
    with open("/dev/urandom", "rb") as noise:
        player = _sound_server(rig).start(["pacat", "--device=air", "--rate=48000"], stdin=noise)
    yield
    player.kill()


def _of_node(node: str, *, stops: bool, said: str = "") -> list[Fault]:
    return [
        Fault(f"{node} stalls", partial(_stalled, node), stops, said),
        Fault(f"{node} is killed", partial(_killed, node), stops, said),
    ]


FAULTS = {
    "uwb": [
        Fault("a module is unplugged", partial(_unplugged, TAG_A), True, "no such port"),
        Fault("a module freezes", partial(_frozen, TAG_B), True, "no ranges from"),
        Fault("a module sends noise", partial(_noisy, TAG_A), True, "no ranges from"),
        Fault("odometry stops", _without_odometry, True, "stale_odometry"),
        *_of_node("uwb_ranging", stops=True, said="stale_leg_state"),
        *_of_node("leg_state", stops=True, said="stale_leg_state"),
        *_of_node("follower", stops=True),
    ],
    "radar": [
        Fault("the radar is unplugged", partial(_unplugged, RADAR), False, "no such port"),
        Fault("the radar freezes", partial(_frozen, RADAR), False, "no frames"),
        Fault("the radar sends noise", partial(_noisy, RADAR), False, "no whole frames"),
        *_of_node("radar_bridge", stops=False, said="no spots"),
        *_of_node("radar_posture", stops=False, said="comes on radar/posture"),
    ],
    "sound": [
        Fault("the microphone is unplugged", _microphone_unplugged, False, "acoustic_posture: "),
        Fault("the sound server freezes", _sound_frozen, False, "sound card has stopped"),
        Fault("the microphone hears noise", _sound_noisy, False, "acoustic_posture: "),
        *_of_node("acoustic_posture", stops=False, said="comes on acoustic/posture"),
    ],
    "recording": [
        Fault("the disk is full", _disk_full, False, "free some space"),
        *_of_node("recorder", stops=False),
    ],
    "clock": [
        Fault(f"the clock jumps by {seconds:+} s", partial(_clock_jumped, seconds), True, "holding")
        for seconds in (100, -100, 2, -2)
    ],
}
