"""A private PulseAudio server with a simulated desk between its speaker and its microphone.

driver -> spk -> spk.monitor -> `air` process -> air -> air.monitor -> mic -> driver
"""

from __future__ import annotations

import ctypes.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.errors import InputError
from sitpaa_ros.sim.acoustic.desk import ABSENT

SPEAKER, MICROPHONE = "desk_speaker", "desk_microphone"  # as PortAudio lists them
AS_DEVICES = {"sound_source": "device", "microphone": MICROPHONE, "speaker": SPEAKER}  # settings
_MICROPHONE_MODULE = "module-remap-source", "source_name=mic", "master=air.monitor"
_DEVICES = {SPEAKER: "spk", MICROPHONE: "mic", "room_in": "spk.monitor", "room_out": "air"}
_START_TIMEOUT = 10.0  # s


def is_installed() -> bool:
    libraries = ctypes.util.find_library("portaudio")
    return bool(libraries and shutil.which("pulseaudio") and shutil.which("pactl"))


class SoundServer:
    """Runs until `close`. Only processes with `environment` see it, through a Unix socket."""

    def __init__(self, state: str = ABSENT, seed: int = 0, speaker_rate: int = RATE) -> None:
        if not is_installed():
            raise InputError("install pulseaudio pulseaudio-utils libportaudio2 libasound2-plugins")
        with ExitStack() as self._cleanup:
            folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
            # ALSA reads its devices from under XDG_CONFIG_HOME.
            self.environment = {
                "PULSE_SERVER": f"unix:{folder}/native",
                "XDG_CONFIG_HOME": str(folder),
            }
            (folder / "alsa").mkdir()
            lines = [f'pcm.{a} {{ type pulse; device "{b}" }}\n' for a, b in _DEVICES.items()]
            (folder / "alsa" / "asoundrc").write_text("".join(lines))
            self.server = self._start_server(folder, speaker_rate)
            if speaker_rate != RATE:
                self._hold_rate(speaker_rate)
            self.air = self.start(
                [sys.executable, "-m", "sitpaa_ros.sim.acoustic.air", state, str(seed)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            if not self.air.stdout or not self.air.stdout.readline():
                raise InputError("PortAudio cannot reach PulseAudio: install libasound2-plugins")
            self._cleanup = self._cleanup.pop_all()

    def show(self, state: str) -> None:
        """Tell the person at the desk what to do, as `Desk.show` does."""
        assert self.air.stdin
        self.air.stdin.write(f"{state}\n".encode())

    def unplug_microphone(self) -> None:
        """As on a desktop, the server moves its listeners to the speaker's monitor, unasked."""
        self.control("set-default-source", "spk.monitor")
        self.control("unload-module", _MICROPHONE_MODULE[0])

    def plug_microphone_in(self) -> None:
        self.control("load-module", *_MICROPHONE_MODULE)

    def control(self, *arguments: str) -> bool:
        """Run `pactl` on this server, and return whether it succeeded."""
        environment = os.environ | self.environment
        done = subprocess.run(["pactl", *arguments], env=environment, capture_output=True)
        return done.returncode == 0

    def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
        """Start a client, which ends with the server."""
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        options = quiet | {"env": os.environ | self.environment} | options
        process = self._cleanup.enter_context(subprocess.Popen(command, bufsize=0, **options))
        self._cleanup.callback(process.kill)
        return process

    def close(self) -> None:
        self._cleanup.close()

    def _start_server(self, folder: Path, speaker_rate: int) -> subprocess.Popen[bytes]:
        sink = "module-null-sink channels=1 format=float32le norewinds=1"
        modules = [
            f"module-native-protocol-unix socket={folder}/native auth-anonymous=1",
            f"{sink} sink_name=spk rate={speaker_rate}",
            f"{sink} sink_name=air rate={RATE}",
            " ".join(_MICROPHONE_MODULE),
        ]
        switches = (
            "-n --daemonize=no --exit-idle-time=60 --use-pid-file=no --disable-shm --realtime=no"
        )
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))
        server = self.start(
            ["pulseaudio", *switches.split(), *(f"--load={module}" for module in modules)],
            env=os.environ | self.environment | private,
        )
        deadline = time.monotonic() + _START_TIMEOUT
        while not self.control("set-source-mute", "mic", "0"):
            if time.monotonic() > deadline or server.poll() is not None:
                raise InputError("a private PulseAudio server did not start")
            time.sleep(0.05)
        return server

    def _hold_rate(self, rate: int) -> None:
        """Play silence, as another program might: an idle sink would switch to our rate."""
        with open("/dev/zero") as silence:
            command = ["env", "LC_ALL=C", "pacat", "--verbose", "--device=spk", f"--rate={rate}"]
            player = self.start(command, stdin=silence, stderr=subprocess.PIPE)
        assert player.stderr
        for line in player.stderr:
            if line.startswith(b"Connected to device"):
                return
