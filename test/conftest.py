import os

import pytest
from hypothesis import settings

from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.network import loopback_only
from sitpaa_ros.recordings.files import data_folder

# Tests publish velocity commands, which must never reach a robot.
os.environ.update([loopback_only()])
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # as Humble always does

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A busy machine can stall a real process past a time limit. Reruns show in the summary."""
    for item in items:
        if "ros" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def data():
    """Find a folder of the public data sets, or skip."""

    def find(name):
        try:
            return data_folder(name)
        except InputError as error:
            pytest.skip(str(error))

    return find


@pytest.fixture
def sitpaa(capsys):
    """Run the command in this process; return its status, output and errors."""
    from sitpaa_ros.cli.main import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def ros(tmp_path, monkeypatch):
    """Nodes as separate processes, and a probe that talks to them over DDS."""
    pytest.importorskip("sitpaa_ros.msg", reason="needs ROS 2 and a build: use scripts/test")
    from ros_graph import RosGraph

    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))
    graph = RosGraph(tmp_path)
    yield graph
    graph.close()


@pytest.fixture(scope="session")
def errand(tmp_path_factory):
    """The folder that `sitpaa simulate` writes: a bag, ranges, labels and settings."""
    from sitpaa_ros.cli.main import main

    folder = tmp_path_factory.mktemp("errand")
    assert main(["simulate", "errand", "--out", str(folder)]) == 0
    return folder
