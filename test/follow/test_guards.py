"""Requirement 28: without any one guard of the follower, a test fails."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# The planner, in its own folder, only proposes. The tool cannot reach into compiled loops.
COMPILED = "footprint", "rolling_map"
UNGUARDED = {"__init__", "reasons", "settings", "stack", "warm_up", *COMPILED}
MODULES = sorted({path.stem for path in (ROOT / "sitpaa_ros/follow").glob("*.py")} - UNGUARDED)
TESTS = [
    f"test/follow/test_{name}.py" for name in ("safety", "following", "room_to_move", "fall_alarm")
]


def survivors(module, *tests):
    command = [sys.executable, "test/mutation.py", f"sitpaa_ros.follow.{module}", *tests]
    done = subprocess.run(
        command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()[1:]


@pytest.mark.parametrize("module", MODULES)
def test_28_every_guard_is_missed(module):
    assert survivors(module, *TESTS) == []


def test_28_the_tool_reports_a_guard_that_no_test_misses():
    only_one = "test/follow/test_safety.py::test_01_it_starts_disabled"
    assert "if self.clocks_differ" in survivors("feed", only_one)
