"""Requirement 28: without any one guard, a safety test fails."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# A file of follow/, a guard in it, what takes its place, and the requirement that must notice.
GUARDS = [
    (
        "gate",
        "self.mode = Mode.DISABLED\n        self.forget()",
        "self.mode = Mode.PARKED; self.forget()",
        "01",
    ),
    ("follower", "if refusal is None:", "if True:", "02"),
    ("follower", "self._gate.disable()", "pass", "03"),
    ("follower", "if pressed:", "if False:", "04"),
    ("alarm", "self.raised |= ", "self.raised = ", "04"),
    ("feed", "now - self.t <= timeout + 1e-6", "self.t > -math.inf", "08"),
    ("feed", "self.t = -math.inf  #", "self.t = 0.0  #", "09"),
    ("inputs", "now + self.person.age", "now", "10"),
    ("feed", "if self.clocks_differ or t <= self.t", "if False", "11"),
    ("inputs", "or not math.isfinite(sum(numbers))", "", "12"),
    ("inputs", "None if frames_agree else Reason.FRAME_MISMATCH", "None", "13"),
    ("follower", "if now < self._now:", "if False:", "14"),
    ("follower", ">= settings.min_confidence", ">= 0", "15"),
    ("follower", "halt=down or ", "halt=", "16"),
    ("postures", "elif sighting.posture != Posture.UNKNOWN:", "elif False:", "17"),
    ("follower", "if self.inputs.postures.fall_suspected else", "if False else", "18"),
    ("gate", "_COOL_DOWN = 0.5", "_COOL_DOWN = 0.0", "19"),
    ("gate", "_TO_STOP = 0.25", "_TO_STOP = 0.0", "19"),
    ("inputs", "before.position) > reach", "before.position) > 1e9", "20"),
    ("pursuit", "inputs.postures.crowd.outlines()", "inputs.obstacles", "20"),
    ("motion", "settling, settings.max_acceleration)", "settling)", "21"),
    ("pursuit", "command.limit(safe_speed(self._room, settings))", "pass", "22"),
    ("pursuit", "if age > _ROUND_AGE:", "if False:", "22"),
    ("pursuit", "distance -= inputs.blackouts.excess(person.t)", "pass", "23"),
    ("inputs", "if blind:", "if False:", "17"),
    ("settings", "if self.max_acceleration > self.braking:", "if False:", "25"),
]


@pytest.mark.parametrize(("file", "guard", "without", "requirement"), GUARDS)
def test_28_a_guard_is_missed(file, guard, without, requirement, tmp_path):
    shutil.copytree(
        ROOT / "sitpaa_ros", tmp_path / "sitpaa_ros", ignore=shutil.ignore_patterns("*.onnx")
    )
    for name in "follow_rig.py", "follow/test_safety.py":
        shutil.copy(ROOT / "test" / name, tmp_path)
    source = tmp_path / f"sitpaa_ros/follow/{file}.py"
    assert source.read_text().count(guard) == 1
    source.write_text(source.read_text().replace(guard, without))
    command = [sys.executable, "-m", "pytest", "-x", "-q", "--tb=no", "-k", f"_{requirement}_"]
    done = subprocess.run(
        command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert done.returncode == pytest.ExitCode.TESTS_FAILED, done.stdout
