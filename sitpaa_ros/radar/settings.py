"""Settings of the radar chain."""

from dataclasses import dataclass

from sitpaa_ros.settings import Settings


@dataclass(frozen=True)
class RadarBridgeSettings(Settings):
    pass


@dataclass(frozen=True)
class RadarPostureSettings(Settings):
    pass
