"""What users install works without the source tree."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
STORY = "{radar: true, person: {does: [{stand: 2}, {walk: [2.5, 0]}]}}"
# The editable install of the checkout would stand in for whatever is missing.
WITHOUT_CHECKOUT = (
    "import runpy, sys; "
    "sys.meta_path = [one for one in sys.meta_path if 'editable' not in repr(one)]; "
    "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
)


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def only(packages):
    """An environment whose one copy of the package is in that folder."""
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    others = [path for path in paths if path and not Path(path, "sitpaa_ros").exists()]
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(packages), *others])}


def lend_compiled_loops(packages):
    """Compiling them again takes a minute. numba knows a source file by its size and its time."""
    for compiled in ROOT.glob("sitpaa_ros/**/__pycache__/*.nb[ic]"):
        source = compiled.parents[1] / f"{compiled.name.partition('.')[0]}.py"
        installed = packages / source.relative_to(ROOT)
        if source.exists():
            shutil.copystat(source, installed)
            (installed.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copy(compiled, installed.parent / "__pycache__")


def simulates_replays_and_reports(program, packages, folder):
    lend_compiled_loops(packages)
    (folder / "story.yaml").write_text(STORY)
    sitpaa, options = (sys.executable, "-c", WITHOUT_CHECKOUT, program), {"cwd": folder}
    options["env"] = only(packages)
    assert "drove" in run(*sitpaa, "simulate", "errand", **options)
    run(*sitpaa, "simulate", "story.yaml", "--out", "run", **options)
    replay = "replay", "run/bag", "--config", "run/sitpaa.yaml", "--out", "report"
    summary = run(*sitpaa, *replay, **options)
    assert "walking" in summary
    assert "standing" in summary
    assert "getContext" in (folder / "report/report.html").read_text()  # the page's script


def test_a_wheel(tmp_path):
    source, skipped = tmp_path / "source", shutil.ignore_patterns("__pycache__")
    for name in "sitpaa_ros", "msg":
        shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=skipped)
    for name in "setup.py", "pyproject.toml", "package.xml":
        shutil.copy(ROOT / name, source)
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"
    run(*pip, "--target", tmp_path / "site", source)
    shutil.rmtree(source)
    simulates_replays_and_reports(tmp_path / "site/bin/sitpaa", tmp_path / "site", tmp_path)


def test_a_colcon_install(tmp_path, ros):
    from ament_index_python.packages import get_package_prefix
    from sitpaa_ros.msg import FollowerStatus

    prefix = Path(shutil.copytree(get_package_prefix("sitpaa_ros"), tmp_path / "copy", True))
    assert [path for path in prefix.rglob("*") if path.is_symlink()] == []
    (packages,) = prefix.glob("**/*-packages")
    simulates_replays_and_reports(prefix / "bin/sitpaa", packages, tmp_path)
    assert (prefix / "share/sitpaa_ros/config/sitpaa.yaml").is_file()

    statuses = ros.listen(FollowerStatus, "follower/status")
    program = sys.executable, "-c", WITHOUT_CHECKOUT, prefix / "lib/sitpaa_ros/nodes"
    nodes = "leg_state", "follower", "acoustic_posture", "player"
    settings = f"bag:={tmp_path}/run/bag", "use_sim_time:=true", "loop:=true", "sound_source:=topic"
    arguments = (
        "--ros-args",
        "-r",
        f"__ns:={ros.namespace}",
        *(f for s in settings for f in ("-p", s)),
    )
    ros.run([*program, *nodes, *arguments], cwd=tmp_path, env=only(packages))
    ros.wait(lambda: any(status.reason == "following" for status in statuses))


def test_running_a_model_leaves_no_telemetry(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "ORT_" not in name}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    replay = "-m", "sitpaa_ros", "replay", ROOT / "test/samples/errand.csv"
    run(sys.executable, *replay, env=environment)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("program", ["cli.main", "nodes.run"])
def test_numpy_starts_no_threads_in_our_programs(program):
    pytest.importorskip(f"sitpaa_ros.{program}", exc_type=ImportError)
    script = f"import sitpaa_ros.{program}, numpy, psutil; print(psutil.Process().num_threads())"
    environment = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    by_default, with_one = (
        run(sys.executable, "-c", script, env=environment | more, cwd=ROOT)
        for more in ({}, {"OPENBLAS_NUM_THREADS": "1"})
    )
    assert by_default == with_one
