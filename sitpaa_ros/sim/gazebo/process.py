"""Finding Gazebo, and running `server.py` in it."""

from __future__ import annotations

import json
import os
import select
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from sitpaa_ros.errors import InputError

_INSTALL = (
    "sudo apt install libegl-mesa0 libgl1-mesa-dri; micromamba create -p ~/gazebo -c conda-forge "
    "python=3.11 gz-sim=10 gz-sim-python gz-math-python gz-msgs-python gz-transport-python; "
    "export SITPAA_GAZEBO=~/gazebo"
)
_LONGEST_STEP = 120.0  # s; the first one starts the renderer
# Libraries and plugins of another Gazebo, such as ROS's, do not mix with this one's.
_NOT_PASSED_ON = "GZ_", "LD_LIBRARY_PATH", "DISPLAY"


def find_gazebo() -> Path:
    """Return the conda environment that `SITPAA_GAZEBO` names."""
    given = os.environ.get("SITPAA_GAZEBO")
    prefix = Path(given or "").expanduser()
    if not given or not any(prefix.glob("lib/python3*/site-packages/gz/sim.*")):
        raise InputError(
            f"this needs Gazebo 10{f', which {given} lacks' * bool(given)}: {_INSTALL}"
        )
    return prefix


class GazeboProcess:
    def __init__(self, sdf: str, seed: int) -> None:
        prefix = find_gazebo()
        self._folder = tempfile.TemporaryDirectory(prefix="sitpaa-")
        world, self._log = Path(self._folder.name, "world.sdf"), Path(self._folder.name, "log")
        world.write_text(sdf, "utf-8")
        inherited = {
            key: os.environ[key] for key in os.environ if not key.startswith(_NOT_PASSED_ON)
        }
        own = {
            "GZ_IP": "127.0.0.1",
            "GZ_PARTITION": uuid.uuid4().hex,
            "OGRE2_RESOURCE_PATH": str(prefix / "lib/OGRE-Next"),
        }
        script = Path(__file__).with_name("server.py")
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [prefix / "bin/python", "-I", script, world, str(seed)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=inherited | own,
                start_new_session=True,  # Ctrl-C is for us, and `close` for it
            )

    def step(self, **request: Any) -> dict[str, Any]:
        """Call `Server.step`."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with suppress(BrokenPipeError):
            os.write(requests.fileno(), f"{json.dumps(request)}\n".encode())
        if select.select([replies], [], [], _LONGEST_STEP)[0] and (reply := replies.readline()):
            return json.loads(reply)
        last_words = self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise InputError(f"Gazebo has stopped answering; its last line was: {last_words}")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._folder.cleanup()
