"""Settings of the acoustic chain."""

from dataclasses import dataclass

from sitpaa_ros.settings import Settings


@dataclass(frozen=True)
class AcousticSettings(Settings):
    pass
