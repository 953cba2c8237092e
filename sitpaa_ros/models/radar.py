"""Putting the radar's core together with its models."""

from functools import cache, partial
from pathlib import Path

from sitpaa_ros.models.network import SHIPPED, Network
from sitpaa_ros.radar.chain import RadarChain
from sitpaa_ros.radar.monitor import PostureMonitor
from sitpaa_ros.radar.paper import PaperJudge
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.radar.streaming import StreamingJudge
from sitpaa_ros.radar.tracker import SpotTracker

STREAMING, ELLIPSOIDS, FALLS = "radar_streaming", "radar_ellipsoids", "radar_falls"  # the kinds


def load_chain(
    bridge: RadarBridgeSettings, posture: RadarPostureSettings, *, from_floor: bool = False
) -> RadarChain:
    return RadarChain(SpotTracker(bridge, from_floor=from_floor), load_monitor(posture))


def load_monitor(settings: RadarPostureSettings) -> PostureMonitor:
    if settings.method == "paper":
        models = _load(settings.posture_model, ELLIPSOIDS), _load(settings.fall_model, FALLS)
        return PostureMonitor(partial(PaperJudge, *models), settings)
    network = _load(settings.posture_model, STREAMING)
    return PostureMonitor(partial(StreamingJudge, network, settings.fall_suspicion), settings)


def _load(path: str, kind: str) -> Network:
    return Network(Path(path).expanduser(), kind) if path else _shipped(kind)


@cache
def _shipped(kind: str) -> Network:
    return Network(SHIPPED / f"{kind}.onnx", kind)
