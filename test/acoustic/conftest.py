import pytest

from sitpaa_ros.acoustic.judge import Decision
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.sim.acoustic import sound_server


@pytest.fixture
def hear():
    """Give a chain the seconds of a desk's sound, and return its decisions."""

    def run(desk, seconds, chain=None, spoil=lambda samples: samples, **options):
        chain = chain or load_chain(AcousticSettings())
        results = chain.step(desk.t, spoil(desk.sound(seconds)), **options)
        return [result for result in results if isinstance(result, Decision)]

    return run


@pytest.fixture
def start_server(monkeypatch):
    """Start a private PulseAudio server, which is then the only one that this process can see."""
    if not sound_server.is_installed():
        pytest.skip("needs PulseAudio and PortAudio")
    servers = []

    def start(*arguments, **options):
        servers.append(sound_server.SoundServer(*arguments, **options))
        for name, value in servers[-1].environment.items():
            monkeypatch.setenv(name, value)
        return servers[-1]

    yield start
    for server in servers:
        server.close()
